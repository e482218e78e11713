#include "view/views.hpp"

#include <sstream>

#include "view/finding_views.hpp"
#include "view/kind_views.hpp"
#include "view/run_views.hpp"
#include "view/tiles.hpp"

namespace a2ascope {

Views::Views(const Summary& summary, StoredBlocks blocks, std::string name, const std::optional<Machine>& surveyed)
    : summary_(summary),
      blocks_(std::move(blocks)),
      name_(std::move(name)),
      surveyed_(surveyed),
      guide_(&summary, surveyed.value_or(Machine{})) {}

CallViews& Views::calls() {
    const std::scoped_lock lock(making_calls_mutex_);
    return calls_ ? *calls_ : calls_.emplace(summary_, filters_, blocks_);
}

const PlacementViews& Views::placement() {
    const std::scoped_lock lock(making_placement_mutex_);
    return placement_ ? *placement_ : placement_.emplace(summary_, surveyed_);
}

const TiledMap& Views::tiled_map_of(const Query& query) {
    return PlacementViews::has_map(query) ? placement().map_of(query) : maps_.map_of(query);
}

void Views::write(JsonWriter& json, const Query& query) {
    const std::string& view = query.name;
    if (GuideViews::has(query)) return guide_.write(json, query);
    if (view == "run") {
        json.key("filters").object([&] { filters_.write(json); });
        return write_run_view(json, summary_, name_);
    }
    if (view == "findings") return write_findings_view(json, summary_);
    if (view == "kind") return write_kind_view(json, summary_, filters_, query);
    if (view == "counts") return write_counts_view(json, summary_.profile, query);
    if (view == "pattern") return patterns_.write_one(json, query);
    if (view == "patterns") {
        const std::scoped_lock lock(patterns_mutex_);
        return patterns_.write_list(json, query);
    }
    if (view == "calls" || view == "timeline" || view == "call") {
        const std::scoped_lock lock(calls_mutex_);
        if (view == "call") return calls().write_one(json, query);
        return view == "calls" ? calls().write_list(json, query) : calls().write_timeline(json, query);
    }
    const bool is_of_placement = view == "placement" || (view != "ranks" && PlacementViews::has_map(query));
    const std::scoped_lock lock(is_of_placement ? placement_mutex_ : maps_mutex_);
    if (view == "placement") return placement().write(json);
    if (view == "ranks") return write_ranks_view(json, summary_, map_of(Query{"map"}.with("of", "sum")));
    if (view == "map") return write_map_view(json, map_of(query));
    if (view == "axes") return write_axes_view(json, map_of(query));
    if (view == "scales")
        return write_scales_view(json, is_of_placement ? placement().distribution() : maps_.distribution(query));
    if (view == "tile") {
        return tiled_map_of(query).write(json, {query.number("level"), query.number("x"), query.number("y")});
    }
    throw Error("there is no such view");
}

std::string Views::answer(const Query& query) {
    std::ostringstream text;
    JsonWriter json(text);
    json.object([&] { write(json, query); });
    return std::move(text).str();
}

}  // namespace a2ascope
