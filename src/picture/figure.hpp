#pragma once

#include <string>
#include <vector>

#include "analysis/heat_map.hpp"
#include "picture/font.hpp"

namespace a2ascope {

inline constexpr int min_map_pixels = 512;
inline constexpr int default_map_pixels = 1024;
inline constexpr int max_map_pixels = 4096;

/// A figure's words, which may hold any bytes.
struct Caption {
    std::string title;
    std::vector<std::string> details;  ///< Lines under the title.
    std::string scale;                 ///< Under the legend's heading.
    std::vector<std::string> notes;    ///< Lines at the foot.
};

/// A heat map with its axes, hosts, totals and legend.
struct Figure {
    const HeatMap& map;
    const HostMap& hosts;
    const ColourScale& scale;
    Caption caption;
    int map_pixels = default_map_pixels;  ///< Cells are whole pixels, so the map's side may differ by a third.
};

/// The map's top left corner is at (0, 0), and the map is the first image.
Drawing lay_out(const Figure& figure, const Font& font);

}  // namespace a2ascope
