#pragma once

#include <cstdint>
#include <optional>

#include "analysis/heat_map.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {

inline constexpr std::uint32_t tile_cells = 256;

/// A square of a map, `tile_cells` wide. At level L a cell is the largest of 2^L by 2^L pairs.
struct Tile {
    std::uint32_t level = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
};

/// The lowest level at which the map is at most `cells` wide.
std::uint32_t level_within(const HeatMap& map, std::uint32_t cells);

/// Whether any of the tile is on the map.
bool is_on_map(const HeatMap& map, const Tile& tile);

/// What every pair of the tile holds, if they are all the same: then no lower level shows more.
std::optional<std::uint64_t> flat_value(const HeatMap& map, const Tile& tile);

/// A map that is asked for its tiles.
class TiledMap {
public:
    TiledMap() = default;
    explicit TiledMap(HeatMap map) : map_(std::move(map)), bytes_(stored_bytes(map_.rows)) {}

    const HeatMap& map() const { return map_; }
    std::size_t bytes() const { return bytes_; }

    /// The view `tile`. Throws `Error` if it is not on the map.
    void write(JsonWriter& json, const Tile& tile) const;

private:
    std::vector<std::uint64_t> cells_of(const Tile& tile, std::uint32_t cells) const;

    HeatMap map_;
    std::size_t bytes_ = 0;
    /// For a heavy map, one of its levels as a map, from which those above are made.
    mutable std::optional<HeatMap> overview_;
};

}  // namespace a2ascope
