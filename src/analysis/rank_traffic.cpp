#include "analysis/rank_traffic.hpp"

#include <algorithm>

namespace a2ascope {

MapTotals on_node_totals(const HeatMap& map, const HostMap& hosts) {
    MapTotals totals{std::vector<std::uint64_t>(map.size()), std::vector<std::uint64_t>(map.size())};
    for (const Host& host : hosts.hosts) {
        const auto index_from = [&](Rank rank) {
            return static_cast<std::size_t>(std::ranges::lower_bound(host.ranks, rank) - host.ranks.begin());
        };
        std::vector<std::uint64_t> received_steps(host.ranks.size() + 1);
        for (const Rank sender : host.ranks) {
            for_each_run(map.rows[sender], [&](Run run) {
                if (run.end <= host.ranks.front() || run.begin > host.ranks.back()) return;
                const std::size_t begin = index_from(run.begin);
                const std::size_t end = index_from(run.end);
                totals.sent[sender] += run.value * (end - begin);
                received_steps[begin] += run.value;
                received_steps[end] -= run.value;
            });
        }
        std::uint64_t received = 0;
        for (std::size_t index = 0; index < host.ranks.size(); ++index) {
            totals.received[host.ranks[index]] = received += received_steps[index];
        }
    }
    return totals;
}

}  // namespace a2ascope
