#pragma once

#include "analysis/heat_map.hpp"
#include "picture/sheet.hpp"

namespace a2ascope {

/// Whether the hosts' stretches of ranks are wide enough to be marked.
bool has_room_for_hosts(const Sheet& sheet, const Grid& grid, const HeatMap& map);

/// Above the map and to its left: labels, host names and titles. On the map: the lines between hosts.
/// `cells` are as `largest_pairs` gives them.
void draw_axes(Sheet& sheet, const Grid& grid, const HeatMap& map, const HostMap& hosts,
               std::span<const std::uint64_t> cells);

}  // namespace a2ascope
