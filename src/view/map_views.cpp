#include "view/map_views.hpp"

#include <numeric>

namespace a2ascope {
namespace {

constexpr std::size_t least_map_bytes = std::size_t{1} << 20;  // Keeps the list of recent maps short.

void write_scale(JsonWriter& json, const ColourScale& scale) {
    json.key("colours").values(scale.colours);
    json.key("edges").values(scale.edges);
    json.key("ticks").objects(scale.ticks, [&](const LegendTick& tick) {
        json.member("position", tick.position);
        json.member("label", tick.label);
    });
}

}  // namespace

WorldMatrix MapViews::add_up(std::span<const Pattern> patterns) {
    for (const Pattern& pattern : patterns) {
        handled_bytes_ += sizeof(Pattern) + summary_.profile.matrix(pattern.matrix).rows.size_bytes();
    }
    return sum_of_patterns(summary_.profile, patterns);
}

HeatMap MapViews::make_map(const Query& query) {
    const Profile& profile = summary_.profile;
    const std::string_view subject = query.text("of");
    const std::string_view cells = query.text("cells");
    if (cells == "hosts") return map_by_host(map_of(query.with("cells", "")).map().rows, summary_.host_map);
    WorldMatrix matrix;
    if (subject == "sum") {
        const Filter filter = Filter::of(query);
        matrix = filter.admits_all() ? add_up(summary_.patterns) : add_up(filters_.patterns(filter));
    } else if (subject == "p2p") {
        matrix = point_to_point_matrix(profile);
        matrix.rows.resize(profile.run.rank_count);
    } else {
        const Pattern& pattern = find_pattern(summary_.patterns, query.number("of"));
        if (cells == "members") return map_of_members(profile, pattern, summary_.host_map);
        matrix = sent_matrix(profile, pattern);
    }
    return map_by_rank(std::move(matrix), summary_.host_map);
}

const TiledMap& MapViews::map_of(const Query& query) {
    const std::string key = query.renamed("").with("level", 0).with("x", 0).with("y", 0).key();
    const auto make = [&] {
        TiledMap made(make_map(query));
        handled_bytes_ += made.bytes();
        return made;
    };
    if (key == "?of=sum") return whole_sum_ ? *whole_sum_ : whole_sum_.emplace(make());
    return maps_.get(key, make, [](const TiledMap& map) { return least_map_bytes + map.bytes(); });
}

Distribution MapViews::distribution(const Query& query) {
    if (query.text("of") != "all") return map_distribution(map_of(query).map());
    if (summary_.patterns.size() == 1) return distribution(query.with("of", 1));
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
