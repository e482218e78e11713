#pragma once

#include "analysis/heat_map.hpp"
#include "picture/sheet.hpp"

namespace a2ascope {

/// Whether the hosts' stretches of ranks are wide enough to be marked.
bool has_room_for_hosts(const Sheet& sheet, const Grid& grid, const HeatMap& map);

/// Above the map and to its left: labels, host names and titles. On the map: the lines between hosts.
void draw_axes(Sheet& sheet, const Grid& grid, const HeatMap& map, const HostMap& hosts);

}  // namespace a2ascope
