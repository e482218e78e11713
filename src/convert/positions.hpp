#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

/// For each communicator rank, by which collective_profiler's files go, its position among the group's `sorted` ranks.
inline std::vector<std::uint32_t> positions_in(std::span<const Rank> sorted, const Group& group) {
    std::vector<std::uint32_t> positions;
    positions.reserve(sorted.size());
    for (const Rank rank : group.ranks) {
        positions.push_back(static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, rank) - sorted.begin()));
    }
    return positions;
}

}  // namespace a2ascope
