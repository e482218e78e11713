#pragma once

#include <vector>

#include "analysis/call_sites.hpp"
#include "analysis/findings.hpp"
#include "analysis/operations.hpp"
#include "analysis/patterns.hpp"
#include "analysis/timing.hpp"
#include "analysis/traffic.hpp"

namespace a2ascope {

/// The totals that every view of a profile starts from. The profile must outlive it.
struct Summary {
    explicit Summary(const Profile& summarised, const OperationSet& selected = OperationSet{}.set())
        : profile(summarised), selection(summarised, selected) {}

    const Profile& profile;
    Selection selection;
    StackIndex stacks{profile};
    HostMap host_map = map_hosts(profile);
    RunTime time = run_time(profile);
    ClockQuality clock = clock_quality(profile, host_map);
    std::vector<OperationUsage> operations = usage_by_operation(selection);
    std::vector<AlgorithmUsage> algorithms = usage_by_algorithm(selection);
    std::vector<CallSite> sites = number_call_sites(selection, stacks);
    std::vector<Pattern> patterns = number_patterns(selection);
    Traffic traffic = host_traffic(profile, patterns, host_map);
    PointToPointTotals point_to_point = point_to_point_totals(profile);
    std::vector<RankTotals> ranks = totals_by_rank(profile, selection.operations());
    std::vector<Known> known_of_rank = known_by_rank(selection);
    Findings findings = find_problems(selection, stacks);
};

}  // namespace a2ascope
