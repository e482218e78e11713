#include "placement/show/caveats.hpp"

#include <fmt/core.h>

#include "present/quantities.hpp"
#include "present/run_text.hpp"

namespace a2ascope {
namespace {

void add_traffic_caveats(std::vector<PlanCaveat>& caveats, const Selection& everything, const TrafficChoice& traffic) {
    const Profile& profile = everything.profile();
    if (!profile.complete()) {
        caveats.push_back({"incomplete",
                           "The profile is INCOMPLETE: the placement suits only the part of the job that "
                           "it covers."});
    }
    OperationSet left_out;
    std::uint64_t uncounted_calls = 0;
    for (const KindId kind : everything.kinds()) {
        const std::uint32_t operation = profile.kinds[kind].operation.index();
        if (!traffic.operations[operation]) left_out.set(operation);
        if (profile.kinds[kind].lacks_counts()) uncounted_calls += profile.kind_totals[kind].calls;
    }
    if (uncounted_calls > 0) {
        caveats.push_back({"unknown-bytes",
                           fmt::format("The profile lacks the counts of {}.", format_count(uncounted_calls, "call"))});
    }
    if (profile.run.origin != Origin::recorded) {
        caveats.push_back({"imported",
                           "An import has no point-to-point traffic and no other collectives, so this placement may "
                           "slow those down, a halo exchange for one. A profile from 'a2ascope run' has them."});
    } else if (!profile.run.recorded_operations.all()) {
        caveats.push_back({"recorded-operations",
                           fmt::format("Of the collectives, only {} were recorded, so this placement may slow the "
                                       "others down. Record without --only to count them.",
                                       operation_list(profile.run.recorded_operations))});
    }
    if (left_out.any()) {
        caveats.push_back(
            {"operations-left-out", fmt::format("Left out, and may get slower: {}.", operation_list(left_out))});
    }
    if (!traffic.point_to_point && profile.run.origin == Origin::recorded) {
        caveats.push_back({"point-to-point-left-out", "Point-to-point traffic was left out, and may get slower."});
    }
}

}  // namespace

std::vector<PlanCaveat> describe_plan_caveats(const PlacementPlan& plan, const Selection& everything,
                                              const HostMap& map, const PlanOptions& options) {
    std::vector<PlanCaveat> caveats;
    add_traffic_caveats(caveats, everything, options.traffic);
    if (!map.hosts.empty() && plan.most_ranks_on_node() > fullest_host(map).ranks.size()) {
        caveats.push_back(
            {"fuller-nodes", fmt::format("A node gets {}, where the recorded hosts had at most {}. It needs the cores "
                                         "and memory for them.",
                                         format_count(plan.most_ranks_on_node(), "rank"),
                                         format_count(fullest_host(map).ranks.size()))});
    }
    return caveats;
}

}  // namespace a2ascope
