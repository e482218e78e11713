#include "placement/search/clusters.hpp"

#include <numeric>

namespace a2ascope::search {

std::vector<std::vector<Unit>> pair_partners(const Workload& workload, const Assignment& assignment, Random& random) {
    const Graph graph(workload);
    std::vector<Unit> order(workload.unit_count());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    std::vector<bool> is_taken(order.size());
    std::vector<std::vector<Unit>> groups;
    for (const Unit unit : order) {
        if (is_taken[unit]) continue;
        Link closest{unit, 0};
        for (const Link& link : graph.links_of(unit)) {
            if (is_taken[link.unit] || assignment[link.unit] != assignment[unit]) continue;
            const double bytes_per_rank = link.bytes / workload.sizes[link.unit];
            if (bytes_per_rank > closest.bytes) closest = {link.unit, bytes_per_rank};
        }
        is_taken[unit] = is_taken[closest.unit] = true;
        groups.push_back(closest.unit == unit ? std::vector{unit} : std::vector{unit, closest.unit});
    }
    return groups;
}

}  // namespace a2ascope::search
