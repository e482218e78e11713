#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "placement/launch/allocation.hpp"
#include "placement/launch/binding.hpp"
#include "placement/placement.hpp"

namespace a2ascope {

struct PlanOptions {
    TrafficChoice traffic = {};
    PlacementOptions search = {};
    BindingChoice binding = {};
    std::optional<double> link_bytes_per_s = {};  ///< Of a node, if it has been measured.
};

/// What a plan is compared with.
enum class Baseline : std::uint8_t {
    recorded,  ///< The recorded placement, on the same hosts.
    renamed,   ///< The recorded placement, with some hosts in place of others.
    block,     ///< The nodes filled one after the other, as launchers do: the recorded one is unknown or does not fit.
};

struct JudgedLayout {
    Layout layout;
    LayoutCost cost;
    /// What the bytes that `PlacementPlan::gain` compares take, if the speed of a link is known.
    std::optional<std::uint64_t> predicted_ns = {};
};

/// What would be saved if all-to-all transfer took time in proportion to its bytes through the busiest nodes.
struct PredictedSaving {
    std::uint64_t per_rank_ns = 0;
    std::optional<double> share_of_run = {};  ///< Unknown for an import.
};

struct PlanCaveat {
    std::string_view kind;
    std::string message;
};

/// A better placement, and all that is said about it.
struct PlacementPlan {
    Allocation::Source source = Allocation::Source::recorded;
    std::vector<Node> nodes;  ///< Every one that may be used, also those that stay empty.
    Binding binding;
    Objective objective = Objective::bottleneck;
    Baseline baseline = Baseline::recorded;
    JudgedLayout before;
    JudgedLayout after;
    /// Only against the recorded placement, whose times are known, and only if the all-to-all calls gain.
    std::optional<PredictedSaving> saving;
    std::vector<PlanCaveat> caveats;

    /// The busiest nodes' bytes before, divided by those after; nothing if no bytes leave a node any more.
    /// It is `side_by_side_gain` under that objective.
    std::optional<double> gain() const;
    /// The same for `LayoutCost::side_by_side_bytes`.
    std::optional<double> side_by_side_gain() const;
    /// Whether it matters to a score that communicators work side by side.
    bool has_two_scores() const;
    /// Whether any rank goes to another node or socket.
    bool moves_ranks() const;
    /// After.
    std::uint32_t most_ranks_on_node() const;
};

/// Without an allocation it uses the recorded hosts. Throws `Error` if those are unknown, if the slots are too few, or
/// if the profile has no counts.
PlacementPlan plan_placement(const Profile& profile, const std::optional<Allocation>& allocation,
                             const PlanOptions& options);

}  // namespace a2ascope
