#include "view/tiles.hpp"

#include <algorithm>

namespace a2ascope {
namespace {

constexpr std::uint32_t overview_cells = 1024;
constexpr std::size_t least_bytes_for_overview = std::size_t{8} << 20;

std::uint32_t cells_at(const HeatMap& map, std::uint32_t level) {
    return ((map.size() - 1) >> level) + 1;
}

std::uint64_t first_place(std::uint32_t index, std::uint32_t level) {
    return (std::uint64_t{index} * tile_cells) << level;
}

struct Places {
    std::uint32_t begin;
    std::uint32_t end;
};

Places places_of(const HeatMap& map, std::uint32_t index, std::uint32_t level) {
    const auto on_map = [&](std::uint64_t place) {
        return narrow<std::uint32_t>(std::min<std::uint64_t>(place, map.size()));
    };
    return {on_map(first_place(index, level)), on_map(first_place(index + 1, level))};
}

/// Has rows alone.
HeatMap map_at_level(const HeatMap& map, std::uint32_t level) {
    const std::uint32_t cells = cells_at(map, level);
    const std::vector<std::uint64_t> values = largest_pairs(map, {0, 0, cells, 1U << level});
    HeatMap coarse;
    for (std::size_t x = 0; x < cells; ++x) {
        RowBuilder builder;
        for (const std::uint64_t value : std::span(values).subspan(x * cells, cells)) builder.append(value);
        coarse.rows.emplace_back(builder.finish());
    }
    return coarse;
}

std::vector<std::uint64_t> largest_in_tile(const HeatMap& map, const Tile& tile, std::uint32_t cells) {
    return largest_pairs(map, {places_of(map, tile.x, tile.level).begin, places_of(map, tile.y, tile.level).begin,
                               cells, 1U << tile.level});
}

}  // namespace

std::uint32_t level_within(const HeatMap& map, std::uint32_t cells) {
    std::uint32_t level = 0;
    while (cells_at(map, level) > cells) ++level;
    return level;
}

bool is_on_map(const HeatMap& map, const Tile& tile) {
    return tile.level <= level_within(map, 1) && first_place(std::max(tile.x, tile.y), tile.level) < map.size();
}

std::optional<std::uint64_t> flat_value(const HeatMap& map, const Tile& tile) {
    const Places senders = places_of(map, tile.x, tile.level);
    const Places receivers = places_of(map, tile.y, tile.level);
    const std::uint64_t value = row_value(map.rows[senders.begin], receivers.begin);
    for (std::uint32_t sender = senders.begin; sender < senders.end; ++sender) {
        bool is_flat = value == 0;
        for_each_run(map.rows[sender], [&](Run run) {
            if (run.end <= receivers.begin || run.begin >= receivers.end) return;
            is_flat = run.value == value && run.begin <= receivers.begin && run.end >= receivers.end;
        });
        if (!is_flat) return std::nullopt;
    }
    return value;
}

std::vector<std::uint64_t> TiledMap::cells_of(const Tile& tile, std::uint32_t cells) const {
    const std::uint32_t level = level_within(map_, overview_cells);
    if (bytes_ < least_bytes_for_overview || level == 0 || tile.level < level)
        return largest_in_tile(map_, tile, cells);
    if (!overview_) overview_ = map_at_level(map_, level);
    return largest_in_tile(*overview_, {tile.level - level, tile.x, tile.y}, cells);
}

void TiledMap::write(JsonWriter& json, const Tile& tile) const {
    if (!is_on_map(map_, tile)) throw Error("the map has no such tile");
    if (const auto value = flat_value(map_, tile)) return json.member("flat", *value);

    const std::uint32_t cells = std::min(tile_cells, cells_at(map_, tile.level));
    const std::vector<std::uint64_t> values = cells_of(tile, cells);
    json.member("cells", cells);
    json.key("runs").array([&] {
        for (auto run = values.begin(); run != values.end();) {
            const auto end = std::find_if(run, values.end(), [&](std::uint64_t value) { return value != *run; });
            json.value(*run);
            json.value(static_cast<std::uint64_t>(end - run));
            run = end;
        }
    });
}

}  // namespace a2ascope
