#pragma once

#include <cstdint>
#include <vector>

#include "analysis/heat_map.hpp"

namespace a2ascope {

/// The part of each rank's totals that stays on its host, what it sends to itself included. `map` is by world rank.
MapTotals on_node_totals(const HeatMap& map, const HostMap& hosts);

}  // namespace a2ascope
