#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"

namespace a2ascope {

/// A run-length encoded vector of numbers below 2^63, followed by endless zeros. A uniform row is one run and a sparse
/// row is its non-zeros and gaps. Equal vectors have equal bytes.
using Row = std::string_view;

/// The positions from `begin` up to `end` all hold `value`.
struct Run {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint64_t value;

    std::uint32_t length() const { return end - begin; }
};

inline constexpr std::size_t max_run_bytes = 2 * max_varint_bytes;

[[gnu::always_inline]] inline char* put_run(char* out, std::uint64_t value, std::uint64_t length) {
    out = put_varint(out, value << 1 | (length > 1 ? 1 : 0));
    return length > 1 ? put_varint(out, length - 2) : out;
}

/// Reads a row's next run, which starts at `position` and may be of zeros.
[[gnu::always_inline]] inline Run take_run(ByteReader& in, std::uint32_t position) {
    const std::uint64_t token = in.number();
    const std::uint64_t length = (token & 1) != 0 ? std::uint64_t{in.number_as<std::uint32_t>()} + 2 : 1;
    return {position, narrow<std::uint32_t>(position + length), token >> 1};
}

/// Calls `visit(Run)` for each run of non-zeros, in order.
template <class Visit>
void for_each_run(Row row, Visit&& visit) {
    std::uint32_t position = 0;
    for (ByteReader in(row); !in.done();) {
        const Run run = take_run(in, position);
        if (run.value != 0) visit(run);
        position = run.end;
    }
}

/// Builds a row from values given by rising position.
class RowBuilder {
public:
    void append(std::uint64_t value, std::uint32_t repeat = 1) {
        if (repeat == 0) return;
        if (value != value_) close_run();
        value_ = value;
        length_ += repeat;
        position_ += repeat;
    }
    /// Appends `value` at `position`, after zeros.
    void set(std::uint32_t position, std::uint64_t value) {
        append(0, position - position_);
        append(value);
    }
    /// The row stays valid until `clear`.
    Row finish() {
        if (value_ != 0) close_run();
        return bytes_.view();
    }
    void clear() {
        bytes_.clear();
        value_ = length_ = position_ = 0;
    }

private:
    void close_run() {
        if (length_ > 0) bytes_.commit(put_run(bytes_.room(max_run_bytes), value_, length_));
        length_ = 0;
    }

    ByteWriter bytes_;
    std::uint64_t value_ = 0;
    std::uint32_t length_ = 0;
    std::uint32_t position_ = 0;
};

/// A position and its value.
struct Cell {
    std::uint32_t position;
    std::uint64_t value;
};

/// The row of `cells`, which it sorts; cells at one position add up. Valid until `builder` is used again.
Row row_of_cells(std::span<Cell> cells, RowBuilder& builder);

std::uint64_t row_sum(Row row);
/// One past the last non-zero position.
std::uint32_t row_extent(Row row);
std::uint64_t row_value(Row row, std::uint32_t position);
/// The first `size` values.
std::vector<std::uint64_t> expand_row(Row row, std::size_t size);

}  // namespace a2ascope
