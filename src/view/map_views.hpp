#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/heat_map.hpp"
#include "view/filter.hpp"
#include "view/recent.hpp"
#include "view/tiles.hpp"

namespace a2ascope {

/// No map is ever wanted with fewer cells along a side than this: a thumbnail has them.
inline constexpr std::uint32_t coarsest_map_cells = 64;

/// The views of heat maps. Their queries say what the map is `of` (a pattern's number, `sum` under a filter, or `p2p`)
/// and what its `cells` are (world ranks unless `members` or `hosts`).
class MapViews {
public:
    MapViews(const Summary& summary, const FilterIndex& filters) : summary_(summary), filters_(filters) {}

    /// Valid until the next call.
    const TiledMap& map_of(const Query& query);
    /// For the `scales` of this map or, if it is of `all`, of every pattern.
    Distribution distribution(const Query& query);
    /// How many bytes of rows it has made or added up so far.
    std::uint64_t handled_bytes() const { return handled_bytes_; }

private:
    static constexpr std::size_t kept_bytes = std::size_t{128} << 20;
    static constexpr std::size_t least_kept_maps = 3;  // A pattern by rank and by host, and the sum by host.

    WorldMatrix add_up(std::span<const Pattern> patterns);
    HeatMap make_map(const Query& query);

    const Summary& summary_;
    const FilterIndex& filters_;
    std::uint64_t handled_bytes_ = 0;
    std::optional<TiledMap> whole_sum_;  // Kept, since it takes longest and is often wanted.
    Recent<std::string, TiledMap> maps_{kept_bytes, least_kept_maps};
};

/// The view `map`: what it takes to ask for its tiles.
void write_map_view(JsonWriter& json, const HeatMap& map);
/// The view `axes`: what goes around the cells.
void write_axes_view(JsonWriter& json, const HeatMap& map);
/// The view `scales`: all of them, so that a change needs no request.
void write_scales_view(JsonWriter& json, const Distribution& values);

}  // namespace a2ascope
