#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/call_block.hpp"

namespace a2ascope {

inline constexpr std::uint32_t default_precision_ppm = 10'000;

/// Reads "exact", or a percentage from 0.01% to 10%, as parts per million.
std::uint32_t parse_precision(std::string_view text);

/// Rounds times to as few values as keep each within a relative error. Code 0 stands for `no_time`.
class TimeGrid {
public:
    /// 104 days in nanoseconds; longer times are cut to it.
    static constexpr std::uint64_t longest = (std::uint64_t{1} << 53) - 1;

    explicit TimeGrid(std::uint32_t precision_ppm);

    bool exact() const { return values_.empty(); }

    std::uint64_t code(std::uint64_t time) const {
        if (time == no_time) return 0;
        time = std::min(time, longest);
        if (exact()) return time + 1;
        std::size_t code = first_code_of_bin_[bin_of(time)];
        code += time > highest_[code] ? 1 : 0;  // Enough at the default precision, and free of branches.
        while (time > highest_[code]) ++code;
        return code;
    }

    std::uint64_t value(std::uint64_t code) const {
        return exact() ? code - 1 : values_[std::min(code, values_.size() - 1)];
    }

private:
    static constexpr unsigned mantissa_bits = 8;

    /// A logarithm from the bits of a double.
    static std::size_t bin_of(std::uint64_t time) {
        const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(time | 1)));
        return (bits - std::bit_cast<std::uint64_t>(1.0)) >> (52 - mantissa_bits);
    }

    std::vector<std::uint64_t> values_;
    std::vector<std::uint64_t> highest_;  // The longest time that rounds to each value.
    std::vector<std::uint32_t> first_code_of_bin_;
};

}  // namespace a2ascope
