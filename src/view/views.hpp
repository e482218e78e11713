#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "view/call_views.hpp"
#include "view/guide_views.hpp"
#include "view/map_views.hpp"
#include "view/pattern_views.hpp"
#include "view/placement_views.hpp"

namespace a2ascope {

/// Answers the page's questions about one profile, doing only the work that each needs. The summary and the blocks'
/// file must outlive it.
class Views {
public:
    /// `name` is what the page calls the profile.
    Views(const Summary& summary, StoredBlocks blocks, std::string name, const std::optional<Machine>& surveyed = {});

    /// JSON. Throws `Error` if there is no such view. Any thread may call it, and slow topics hold up no others.
    std::string answer(const Query& query);

    // Each is made when it is first wanted, which can take long. Any thread may call these two.
    CallViews& calls();
    const PlacementViews& placement();

    // For one thread at a time, and none that calls `answer` meanwhile. So is the use of `calls`.
    PatternViews& patterns() { return patterns_; }
    const HeatMap& map_of(const Query& query) { return tiled_map_of(query).map(); }

    const Summary& summary() const { return summary_; }
    const MapViews& maps() const { return maps_; }
    const FilterIndex& filters() const { return filters_; }
    const GuideViews& guide() const { return guide_; }

private:
    const TiledMap& tiled_map_of(const Query& query);
    void write(JsonWriter& json, const Query& query);

    const Summary& summary_;
    StoredBlocks blocks_;
    std::string name_;
    std::optional<Machine> surveyed_;
    FilterIndex filters_{summary_};
    PatternViews patterns_{summary_, filters_};
    MapViews maps_{summary_, filters_};
    GuideViews guide_;
    std::optional<CallViews> calls_;
    std::optional<PlacementViews> placement_;
    std::mutex making_calls_mutex_;
    std::mutex making_placement_mutex_;
    std::mutex placement_mutex_;
    std::mutex patterns_mutex_;
    std::mutex maps_mutex_;
    std::mutex calls_mutex_;
};

}  // namespace a2ascope
