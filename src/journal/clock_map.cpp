#include "journal/clock_map.hpp"

#include <algorithm>

namespace a2ascope {

ClockMap::ClockMap(const NodeHeader& node, std::span<const RankHeader> ranks) {
    if (ranks.empty()) return;
    Anchor first = ranks.front().first_anchor;
    Anchor latest = first;
    for (const RankHeader& rank : ranks) {
        const Anchor& its_latest = rank.latest_anchors[(rank.anchor_count - 1) % 2];
        if (rank.first_anchor.ticks < first.ticks) first = rank.first_anchor;
        if (its_latest.ticks > latest.ticks) latest = its_latest;
    }

    // The steady clock gives the rate: time services correct its speed, and never make it jump.
    job_rate_ = own_rate_ = rate(latest.steady_ns - first.steady_ns, latest.ticks - first.ticks);

    const auto& [start, end] = node.sync;
    if (node.sync_count == 0) {
        origin_ = {first.ticks, first.wall_ns, 0};
    } else if (node.sync_count == 1) {
        alignment_ = Alignment::offset;
        origin_ = start;
    } else {
        alignment_ = Alignment::offset_and_drift;
        origin_ = {start.ticks, start.job_ns, std::max(start.error_ns, end.error_ns)};
        job_rate_ = rate(end.job_ns - start.job_ns, end.ticks - start.ticks);
    }
}

}  // namespace a2ascope
