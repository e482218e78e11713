#include "view/map_views.hpp"

#include <numeric>

#include "view/tiles.hpp"

namespace a2ascope {
namespace {

std::size_t memory_of(const HeatMap& map) {
    std::size_t bytes = std::size_t{1} << 20;  // Keeps the list of recent maps short.
    for (const std::string& row : map.rows) bytes += sizeof(std::string) + row.size();
    return bytes;
}

void write_scale(JsonWriter& json, const ColourScale& scale) {
    json.key("colours").values(scale.colours);
    json.key("edges").values(scale.edges);
    json.key("ticks").objects(scale.ticks, [&](const LegendTick& tick) {
        json.member("position", tick.position);
        json.member("label", tick.label);
    });
}

}  // namespace

HeatMap MapViews::make_map(const Query& query) const {
    const Profile& profile = summary_.profile;
    const std::string_view subject = query.text("of");
    const std::string_view cells = query.text("cells");
    WorldMatrix matrix;
    if (subject == "sum") {
        matrix = sum_of_patterns(profile, filters_.patterns(Filter::of(query)));
    } else if (subject == "p2p") {
        matrix = point_to_point_matrix(profile);
        matrix.rows.resize(profile.run.rank_count);
    } else {
        const Pattern& pattern = find_pattern(summary_.patterns, query.number("of"));
        if (cells == "members") return map_of_members(profile, pattern, summary_.host_map);
        matrix = sent_matrix(profile, pattern);
    }
    return cells == "hosts" ? map_by_host(matrix, summary_.host_map)
                            : map_by_rank(std::move(matrix), summary_.host_map);
}

const HeatMap& MapViews::map_of(const Query& query) {
    const std::string key = query.renamed("").with("level", 0).with("x", 0).with("y", 0).key();
    return maps_.get(
        key, [&] { return make_map(query); }, memory_of);
}

Distribution MapViews::distribution(const Query& query) {
    if (query.text("of") != "all") return map_distribution(map_of(query));
    return shared_distribution(summary_.profile, summary_.patterns, summary_.host_map, query.text("cells") == "hosts");
}

void write_map_view(JsonWriter& json, const HeatMap& map) {
    json.member("size", map.size());
    json.member("by_host", map.is_by_host());
    json.member("tile_cells", tile_cells);
    json.member("top_level", level_within(map, coarsest_map_cells));
}

void write_axes_view(JsonWriter& json, const HeatMap& map) {
    const MapTotals totals = map_totals(map);
    const bool places_are_ranks = map.ranks.empty() || map.ranks.back() + 1 == map.size();
    json.key("ranks");
    places_are_ranks ? json.null() : json.values(map.ranks);
    json.key("hosts").array([&] {
        for (const HostSpan& span : map.hosts) {
            json.array([&] {
                json.value(span.end - span.begin);
                span.host == no_id ? json.null() : json.value(span.host);
            });
        }
    });
    json.member("bytes", std::accumulate(totals.sent.begin(), totals.sent.end(), std::uint64_t{0}));
    json.key("sent").values(totals.sent);
    json.key("received").values(totals.received);
}

void write_scales_view(JsonWriter& json, const Distribution& values) {
    for (const ScaleKind kind : {ScaleKind::decades, ScaleKind::linear, ScaleKind::log, ScaleKind::quantile}) {
        const std::string name(scale_name(kind));
        json.key(name).object([&] { write_scale(json, make_scale(kind, false, values)); });
        if (kind != ScaleKind::linear && kind != ScaleKind::log) continue;
        json.key("fitted_" + name).object([&] { write_scale(json, make_scale(kind, true, values)); });
    }
}

}  // namespace a2ascope
