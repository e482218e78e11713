#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "analysis/amounts.hpp"
#include "exchange/table.hpp"

namespace a2ascope::tune {

/// "8", "1 to 63", "64 and more".
inline std::string ranks_text(exchange::Range range) {
    const std::string first = format_count(range.first);
    if (range.last == UINT64_MAX) return first + " and more";
    return range.first == range.last ? first : first + " to " + format_count(range.last);
}

/// Likewise, or "any". It is empty where two thresholds fall within one byte of a block.
inline std::string bytes_text(exchange::Range range) {
    if (range.last < range.first) return "none";
    return range == exchange::Range{} ? "any" : ranks_text(range);
}

inline std::string joined(const std::vector<std::string>& words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace a2ascope::tune
