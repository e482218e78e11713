#include "analysis/traffic.hpp"

#include <map>

#include "analysis/count_within.hpp"
#include "analysis/weighted_rows.hpp"

namespace a2ascope {
namespace {

using Positions = std::vector<std::uint32_t>;

void add_family(const PatternFamily& family, const HostMap& map, RowWeights& weights, Traffic& traffic) {
    std::map<std::uint32_t, Positions> positions_by_host;
    Positions unplaced;
    for (std::uint32_t position = 0; position < family.ranks.size(); ++position) {
        const std::uint32_t host = map.host_of_rank[family.ranks[position]];
        (host == no_id ? unplaced : positions_by_host[host]).push_back(position);
    }

    for (const std::uint32_t position : unplaced) weights.add_sender(family, position);
    weights.drain([&](Run run) { traffic.unplaced_bytes += run.value * run.length(); });

    // Summed from the left, what each position receives from ranks with a host.
    std::vector<std::uint64_t> received_steps(family.ranks.size() + 1);
    for (const auto& entry : positions_by_host) {
        const Positions& local = entry.second;
        HostTraffic& host = traffic.by_host[entry.first];
        for (const std::uint32_t position : local) weights.add_sender(family, position);
        weights.drain([&](Run run) {
            const std::uint64_t to_local = count_within(local, run);
            const std::uint64_t to_unplaced = count_within(unplaced, run);
            host.on_node_bytes += run.value * to_local;
            host.sent_off_node_bytes += run.value * (run.length() - to_local - to_unplaced);
            traffic.unplaced_bytes += run.value * to_unplaced;
            received_steps[run.begin] += run.value;
            received_steps[run.end] -= run.value;
            host.received_off_node_bytes -= run.value * to_local;  // Added back below, with all that it receives.
        });
    }

    std::uint64_t received = 0;
    for (std::size_t position = 0; position < family.ranks.size(); ++position) {
        received += received_steps[position];
        const std::uint32_t host = map.host_of_rank[family.ranks[position]];
        if (host != no_id) traffic.by_host[host].received_off_node_bytes += received;
    }
}

}  // namespace

Traffic host_traffic(const Profile& profile, std::span<const Pattern> patterns, const HostMap& map) {
    Traffic traffic;
    traffic.by_host.resize(map.hosts.size());
    RowWeights weights(profile);
    for (const PatternFamily& family : families_of(profile, patterns)) add_family(family, map, weights, traffic);
    return traffic;
}

PointToPointTotals point_to_point_totals(const Profile& profile) {
    PointToPointTotals totals;
    for (const PointToPoint& sender : profile.point_to_point) {
        totals.bytes += row_sum(profile.row(sender.bytes));
        totals.messages += row_sum(profile.row(sender.messages));
    }
    return totals;
}

}  // namespace a2ascope
