#include "placement/search/judge.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "placement/search/goal.hpp"

namespace a2ascope::search {
namespace {

std::array<std::uint64_t, 3> measures_in_order(const LayoutCost& cost, Objective objective) {
    std::uint64_t total = 0;
    for (const NodeLoad& load : cost.loads) total = std::max(total, load.total_bytes());
    if (objective == Objective::balance) return {total, cost.bottleneck_bytes, cost.off_node_bytes};
    return {objective == Objective::bottleneck ? cost.bottleneck_bytes : cost.side_by_side_bytes, total,
            cost.off_node_bytes};
}

/// Scattering every small communicator over the nodes makes each call look cheap, while together they load the links
/// more. So a gain counts only if it holds, or at least costs no more traffic, when they run side by side.
bool holds_side_by_side(const LayoutCost& cost, const LayoutCost& start) {
    if (cost.bottleneck_bytes == start.bottleneck_bytes) return cost.side_by_side_bytes <= start.side_by_side_bytes;
    return std::tie(cost.side_by_side_bytes, cost.off_node_bytes) <=
           std::tie(start.side_by_side_bytes, start.off_node_bytes);
}

}  // namespace

std::size_t choose_best(std::span<const LayoutCost> costs, Objective objective) {
    const auto measures = [&](std::size_t index) { return measures_in_order(costs[index], objective); };
    std::vector<std::size_t> allowed;
    std::uint64_t least = UINT64_MAX;
    for (std::size_t index = 0; index < costs.size(); ++index) {
        if (measures(index)[0] > measures(0)[0]) continue;
        if (objective == Objective::bottleneck && !holds_side_by_side(costs[index], costs[0])) continue;
        allowed.push_back(index);
        least = std::min(least, measures(index)[0]);
    }
    const std::uint64_t enough = least + static_cast<std::uint64_t>(static_cast<double>(least) * tolerance);
    return *std::ranges::min_element(allowed, {}, [&](std::size_t index) {
        const auto [first, second, off_node] = measures(index);
        return std::tuple(std::max(first, enough), second, off_node, first);
    });
}

}  // namespace a2ascope::search
