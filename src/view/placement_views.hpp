#pragma once

#include <array>
#include <optional>
#include <string>

#include "analysis/summary.hpp"
#include "placement/plan.hpp"
#include "present/json_writer.hpp"
#include "schedule/cost_model.hpp"
#include "view/query.hpp"
#include "view/tiles.hpp"

namespace a2ascope {

/// A better placement on the recorded hosts, which it searches for when it is made.
class PlacementViews {
public:
    PlacementViews(const Summary& summary, const std::optional<Machine>& surveyed);

    /// Whether the query is of one of its maps, `before` and `after`, or of the scales that they share, `placed`.
    static bool has_map(const Query& query);

    /// The view `placement`.
    void write(JsonWriter& json) const;
    /// Otherwise the view says why not.
    bool has_plan() const { return plan_.has_value(); }

    // These throw `Error` without a plan.
    const TiledMap& map_of(const Query& query) const;
    Distribution distribution() const;

private:
    std::optional<PlacementPlan> plan_;
    std::string failure_;
    bool is_hurried_;
    std::array<TiledMap, 2> maps_;
};

}  // namespace a2ascope
