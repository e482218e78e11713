#include "placement/search/settle.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace a2ascope::search {
namespace {

/// No measure depends on which node holds a set of units.
void rename_nodes(std::span<const std::uint32_t> capacities, const Assignment& home, Assignment& found) {
    using Pair = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Pair, std::uint32_t> overlaps;
    std::vector<std::uint32_t> sizes(capacities.size());
    for (Unit unit = 0; unit < found.size(); ++unit) {
        ++overlaps[{found[unit], home[unit]}];
        ++sizes[found[unit]];
    }
    std::vector<std::pair<Pair, std::uint32_t>> largest_first(overlaps.begin(), overlaps.end());
    std::ranges::stable_sort(largest_first, std::greater{}, [](const auto& entry) { return entry.second; });

    std::vector<std::uint32_t> node_of_set(capacities.size());
    std::iota(node_of_set.begin(), node_of_set.end(), 0);
    std::vector<std::uint32_t> set_on_node = node_of_set;
    std::vector<bool> is_final(capacities.size());
    for (const auto& entry : largest_first) {
        const auto [set, node] = entry.first;
        const std::uint32_t other_set = set_on_node[node];
        const std::uint32_t other_node = node_of_set[set];
        if (is_final[set] || is_final[other_set]) continue;
        if (sizes[set] > capacities[node] || sizes[other_set] > capacities[other_node]) continue;
        std::swap(node_of_set[set], node_of_set[other_set]);
        std::swap(set_on_node[node], set_on_node[other_node]);
        is_final[set] = true;
    }
    for (std::uint32_t& node : found) node = node_of_set[node];
}

}  // namespace

Assignment settle(State& state, const Goal& goal, std::span<const std::uint32_t> capacities, const Assignment& home,
                  Assignment found, Effort& effort, double end) {
    rename_nodes(capacities, home, found);
    if (effort.spent() >= end) return found;
    state.assign(found);
    const Measures reached = state.measures();
    const auto makes = [&](const Move& move) {
        if (!state.fits(move) || goal.prefers(reached, state.try_move(move))) return false;
        state.commit();
        return true;
    };
    const auto goes_home = [&](Unit unit) {
        if (makes({unit, home[unit]})) return true;
        const std::span<const Unit> there = state.units_on(home[unit]);
        return std::ranges::any_of(there, [&](Unit other) {
            return home[other] != home[unit] && makes({unit, home[unit], other});
        });
    };
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (Unit unit = 0; unit < home.size() && effort.spent() < end; ++unit) {
            if (state.assignment()[unit] != home[unit] && goes_home(unit)) has_moved = true;
            effort.spend(state.take_work());
        }
    }
    return state.assignment();
}

}  // namespace a2ascope::search
