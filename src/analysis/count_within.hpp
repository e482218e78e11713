#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "model/row.hpp"

namespace a2ascope {

/// How many of the rising `positions` the run covers.
inline std::uint64_t count_within(std::span<const std::uint32_t> positions, Run run) {
    if (positions.empty() || run.end <= positions.front() || run.begin > positions.back()) return 0;
    if (positions.back() - positions.front() + 1 == positions.size()) {  // As when ranks are placed in blocks.
        return std::min(run.end, positions.back() + 1) - std::max(run.begin, positions.front());
    }
    const auto first = std::ranges::lower_bound(positions, run.begin);
    return static_cast<std::uint64_t>(std::lower_bound(first, positions.end(), run.end) - first);
}

}  // namespace a2ascope
