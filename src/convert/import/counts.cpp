#include "convert/import/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>

#include "convert/import/call_index.hpp"

namespace a2ascope::importing {
namespace {

constexpr std::uint64_t max_message_bytes = std::uint64_t{1} << 56;
constexpr std::uint64_t four_zeros = 0x2030203020302030;  // "0 0 0 0 "

std::uint64_t read_type_size(TextFile& in, std::string_view label) {
    const std::uint64_t size = in.field(label, "a datatype size", max_message_bytes);
    in.require_line();
    return size;
}

/// Reads "Count: 3 calls - 0-1, 7".
NumberList read_counted_calls(TextFile& in) {
    in.expect("Count:");
    const std::uint64_t stated = in.number("a number of calls", max_call_number);
    in.expect("call");
    in.take("s");
    in.expect("-");
    NumberList calls = read_call_list(in);
    if (!in.take("(")) in.expect_end();
    if (list_size(calls) != stated) in.fail(fmt::format("it says {} calls, but lists {}", stated, list_size(calls)));
    return calls;
}

constexpr Side opposite(Side side) {
    return side == Side::send ? Side::receive : Side::send;
}

constexpr std::uint64_t key_of(std::uint64_t rank, Side side) {
    return mix_well(rank, static_cast<unsigned>(side)) | 1;
}

struct RowTotals {
    std::uint32_t counts = 0;
    Uint128 bytes = 0;
    std::uint64_t keyed_bytes = 0;
};

/// Stands in for a `RowBuilder`.
struct NoRow {
    void append(std::uint64_t /*value*/, std::uint32_t /*repeat*/ = 1) {}
};

/// Takes up to seven digits and one space without a branch on their length, which is as good as random in a row.
std::optional<std::uint64_t> take_short_count(const char*& next, std::uint64_t characters) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::uint64_t digits = characters ^ ('0' * each_byte);
    const std::uint64_t others = (digits | (digits + (0x80 - 10) * each_byte)) & (0x80 * each_byte);
    const auto length = static_cast<unsigned>(std::countr_zero(others)) / 8;
    if (length == 0 || length == 8 || next[length] != ' ') return std::nullopt;
    next += length + 1;
    digits <<= 64 - 8 * length;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (digits * 10000 + (digits >> 32)) & 0xffffffff;
}

std::uint64_t take_any_count(const TextFile& in, const char*& next, const char* end) {
    std::uint64_t count = UINT64_MAX;
    const char* const after = std::from_chars(next, end, count).ptr;
    if (after != end && !is_space(*after)) in.fail_expecting("a count", {next, end});
    next = after;
    return count;
}

/// Appends the rest of the line to `row`, as bytes.
template <class Builder>
[[gnu::flatten]] RowTotals append_counts(const TextFile& in, std::uint64_t type_size,
                                         std::span<const std::uint64_t> keys, Builder& row) {
    const std::uint64_t largest = max_message_bytes / std::max<std::uint64_t>(type_size, 1);
    const char* next = in.rest().data();
    const char* const end = next + in.rest().size();
    RowTotals totals;
    while (next != end) {
        std::uint64_t characters = 0;
        if (end - next >= 8) std::memcpy(&characters, next, sizeof characters);
        if (characters == four_zeros) {  // Most of a large job's file.
            row.append(0, 4);
            totals.counts += 4;
            next += sizeof characters;
        } else {
            const std::optional<std::uint64_t> short_count = take_short_count(next, characters);
            const std::uint64_t count = short_count ? *short_count : take_any_count(in, next, end);
            if (count > largest) in.fail("a count is too large: a message cannot have more than 64 PiB");
            const std::uint64_t bytes = count * type_size;
            row.append(bytes);
            totals.bytes += bytes;
            totals.keyed_bytes += totals.counts < keys.size() ? bytes * keys[totals.counts] : 0;
            ++totals.counts;
        }
        while (next != end && is_space(*next)) ++next;
    }
    return totals;
}

}  // namespace

std::uint32_t read_rank_count(TextFile& in, std::string_view label) {
    const std::uint64_t count = in.field(label, "a number of ranks", max_ranks);
    if (count == 0) in.fail("the number of ranks is 0");
    return static_cast<std::uint32_t>(count);
}

std::vector<Rank> first_ranks(std::uint32_t count) {
    std::vector<Rank> ranks(count);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

void CountReader::start_block(const CountBlock& block) {
    rows_.assign(block.size, no_id);
    column_keys_.resize(block.size);
    for (Rank rank = 0; rank < block.size; ++rank) column_keys_[rank] = key_of(rank, opposite(block.side));
    all_column_keys_ = std::reduce(column_keys_.begin(), column_keys_.end());
}

void CountReader::read_row(TextFile& in, bool allow_short, const NumberList& ranks, CountBlock& block) {
    builder_.clear();
    NoRow no_row;
    RowTotals totals = tables_ != nullptr ? append_counts(in, block.type_size, column_keys_, builder_)
                                          : append_counts(in, block.type_size, column_keys_, no_row);
    if (totals.counts == 1 && block.size > 1 && allow_short) {
        const auto bytes = static_cast<std::uint64_t>(totals.bytes);
        builder_.append(bytes, block.size - 1);
        totals = {block.size, totals.bytes * block.size, bytes * all_column_keys_};
        block.has_short_rows = true;
    }
    if (totals.counts != block.size)
        in.fail(fmt::format("the row has {} counts for {} ranks", totals.counts, block.size));
    if (!in.last_word_is_whole()) throw CutOff();

    const RowId row = tables_ != nullptr ? tables_->intern_row(builder_.finish()) : empty_row;
    for (const Range& range : ranks) {
        for (std::uint64_t rank = range.first; rank <= range.last; ++rank) {
            if (std::exchange(rows_[rank], row) != no_id) in.fail(fmt::format("rank {} has a second row", rank));
            block.fingerprint += totals.keyed_bytes * key_of(rank, block.side);
        }
    }
    block.bytes += static_cast<double>(totals.bytes * list_size(ranks));
}

void CountReader::finish_block(const TextFile& in, CountBlock& block) {
    if (const auto missing = std::ranges::find(rows_, no_id); missing != rows_.end()) {
        in.place().fail(fmt::format("the block has no row for rank {}", missing - rows_.begin()));
    }
    if (tables_ != nullptr)
        block.matrix = tables_->intern_matrix(tables_->intern_rank_set(first_ranks(block.size)), rows_);
}

void CountReader::read_shared_rows(TextFile& in, bool allow_short, CountBlock& block) {
    start_block(block);
    for (in.require_line(); !in.take("END DATA"); in.require_line()) {
        if (!in.take("Rank(s)") && !in.take("Rank")) in.fail_expecting("'Rank(s)' or 'END DATA'", in.rest());
        const NumberList ranks = in.list("a rank", block.size - 1);
        in.expect(":");
        read_row(in, allow_short, ranks, block);
    }
    in.expect_end();
    finish_block(in, block);
}

bool CountReader::read_compact(TextFile& in, Side side,
                               const std::function<void(Collective, const CountBlock&)>& take) {
    do {
        CountBlock block{side};
        if (in.take("# Raw counters")) {
            in.expect_end();
            in.require_line();
        }
        block.size = read_rank_count(in, "Number of ranks");
        in.require_line();
        block.type_size = read_type_size(in, "Datatype size");
        // The numbers on this line are no bound on the calls, so only its first word is of use.
        if (in.take("Allgatherv calls")) return false;
        const Collective collective = in.take("Alltoall calls") ? Collective::alltoall : Collective::alltoallv;
        if (collective == Collective::alltoallv) in.expect("Alltoallv calls");
        in.require_line();
        block.place = in.place();
        block.calls = read_counted_calls(in);
        in.require_line();
        in.expect("BEGINNING DATA");
        in.expect_end();
        read_shared_rows(in, collective == Collective::alltoall, block);
        take(collective, block);
    } while (in.next_line());
    return true;
}

void CountReader::read_call(TextFile& in, std::uint64_t call, const std::function<void(const CountBlock&)>& take) {
    const std::uint64_t send_type_size = read_type_size(in, "Send datatype size");
    const std::uint64_t receive_type_size = read_type_size(in, "Recv datatype size");
    const std::uint32_t size = read_rank_count(in, "Comm size");
    const Place place = in.place();
    bool allow_short = true;  // Until the first row has decided.
    for (const Side side : {Side::send, Side::receive}) {
        CountBlock block{side, place, {{call, call}}, size, side == Side::send ? send_type_size : receive_type_size};
        in.require_line();
        in.expect(side == Side::send ? "Send counts" : "Recv counts");
        in.expect_end();
        start_block(block);
        for (std::uint64_t rank = 0; rank < size; ++rank) {
            in.require_line();
            read_row(in, allow_short, {{rank, rank}}, block);
            allow_short = block.has_short_rows;
        }
        finish_block(in, block);
        take(block);
    }
    if (in.next_line()) in.fail_expecting("the end of the file", in.rest());
}

}  // namespace a2ascope::importing
