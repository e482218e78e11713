#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement/search/traffic.hpp"

namespace a2ascope::search {

struct Scores {
    std::vector<LayoutCost> costs;            ///< By layout.
    std::vector<std::uint64_t> rank_volumes;  ///< What each rank sends plus what it receives.
};

/// Exact, and in one reading of the traffic however many the layouts are.
Scores score(const Traffic& traffic, const std::vector<Node>& nodes, std::span<const Layout> layouts);

std::uint32_t socket_of_slot(const Node& node, std::uint32_t slot);

}  // namespace a2ascope::search
