#include "placement/search/sockets.hpp"

#include <algorithm>
#include <set>

#include "placement/search/anneal.hpp"
#include "placement/search/graph.hpp"
#include "placement/search/score.hpp"
#include "placement/search/settle.hpp"
#include "placement/search/simple_layouts.hpp"

namespace a2ascope::search {
namespace {

/// The socket of each unit of one node's workload.
Assignment cut_into_sockets(Workload workload, const Quotas& counts, const Assignment& start, Effort& effort,
                            double end, Random& random) {
    const Goal goal{&Measures::total, &Measures::total, 0, rounding_of(workload)};
    std::ranges::fill(workload.volumes, 0);  // Which leaves only the bytes between sockets to compare.
    const Graph graph(workload);
    if (graph.link_count() == 0) return start;

    State state(workload, counts);
    state.assign(start);
    const Measures at_start = state.measures();
    Found best{start, at_start};
    const auto offer = [&](const Assignment& assignment) {
        state.assign(assignment);
        effort.spend(state.take_work());
        if (goal.prefers(state.measures(), best.measures)) best = {assignment, state.measures()};
    };
    const double simple_end = effort.after(0.2, end);
    offer_simple_layouts(workload, graph, counts, [&](const Assignment& assignment) {
        offer(assignment);
        return effort.spent() < simple_end;
    });
    if (const double work = partition_work(graph, counts.size()); effort.allows(2 * work, end)) {
        offer(partition(graph, counts, counts, 0));
        effort.spend(work);
    }
    for (const double portion : {0.45, 0.8}) {
        state.assign(best.assignment);
        best =
            anneal(state, goal, {.first = 0, .off_node = 1, .heat = 0.5}, effort, effort.after(portion, end), random);
    }
    if (!goal.prefers(best.measures, at_start)) return start;
    return settle(state, goal, counts, start, best.assignment, effort, end);
}

}  // namespace

Layout take_slots(const std::vector<Node>& nodes, const Layout& start, const Assignment& assignment) {
    struct Socket {
        std::uint32_t slots;
        std::uint32_t next_slot;
        std::uint32_t ranks = 0;
    };
    Layout layout{assignment, start.slot_of_rank};
    const std::vector<std::vector<Rank>> ranks_by_node = units_by_node(assignment, nodes.size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        std::vector<Socket> sockets;
        for (const std::uint32_t slots : nodes[node].socket_slots) {
            sockets.push_back({slots, sockets.empty() ? 0 : sockets.back().next_slot + sockets.back().slots});
        }
        std::set<std::uint32_t> kept;
        for (const Rank rank : ranks_by_node[node]) {
            if (start.node_of_rank[rank] != node) continue;
            kept.insert(start.slot_of_rank[rank]);
            ++sockets[socket_of_slot(nodes[node], start.slot_of_rank[rank])].ranks;
        }
        for (const Rank rank : ranks_by_node[node]) {
            if (start.node_of_rank[rank] == node) continue;
            Socket& socket = *std::ranges::min_element(sockets, {}, [](const Socket& other) {
                return other.slots == 0 ? 1 : ratio(other.ranks, other.slots);
            });
            while (kept.contains(socket.next_slot)) ++socket.next_slot;
            layout.slot_of_rank[rank] = socket.next_slot++;
            ++socket.ranks;
        }
    }
    return layout;
}

Layout arrange_sockets(const Workload& workload, const std::vector<Node>& nodes, Layout layout, Effort& effort,
                       double end) {
    const std::vector<std::vector<Rank>> ranks_by_node = units_by_node(layout.node_of_rank, nodes.size());
    std::size_t ranks_left = layout.node_of_rank.size();
    Random random;
    for (std::uint32_t node = 0; node < nodes.size() && effort.spent() < end; ++node) {
        const std::vector<Rank>& ranks = ranks_by_node[node];
        const double node_end =
            effort.after(ratio(ranks.size(), std::exchange(ranks_left, ranks_left - ranks.size())), end);
        Quotas counts(nodes[node].socket_slots.size());
        Assignment before;
        std::vector<std::vector<Unit>> singles;
        for (const Rank rank : ranks) {
            before.push_back(socket_of_slot(nodes[node], layout.slot_of_rank[rank]));
            ++counts[before.back()];
            singles.push_back({rank});
        }
        if (ranks.empty() || std::ranges::max(counts) == ranks.size()) continue;

        const Assignment after = cut_into_sockets(regroup(workload, singles), counts, before, effort, node_end, random);
        std::vector<std::vector<std::uint32_t>> vacated(counts.size());
        for (Unit unit = narrow<Unit>(ranks.size()); unit-- > 0;) {
            if (after[unit] != before[unit]) vacated[before[unit]].push_back(layout.slot_of_rank[ranks[unit]]);
        }
        for (Unit unit = 0; unit < ranks.size(); ++unit) {
            if (after[unit] == before[unit]) continue;
            layout.slot_of_rank[ranks[unit]] = vacated[after[unit]].back();
            vacated[after[unit]].pop_back();
        }
    }
    return layout;
}

}  // namespace a2ascope::search
