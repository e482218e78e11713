#pragma once

#include <algorithm>
#include <array>
#include <set>

#include "analysis/random_calls.hpp"
#include "placement/placement.hpp"

// Scores cell by cell and searches exhaustively, sharing no code with the optimiser.
namespace a2ascope::reference {

using Numbers = std::vector<std::uint32_t>;

inline std::vector<Node> nodes_of(const Numbers& slots) {
    std::vector<Node> nodes;
    for (const std::uint32_t count : slots) nodes.push_back({"n" + std::to_string(nodes.size()), {count}});
    return nodes;
}

inline std::uint32_t capacity_of(const Node& node) {
    return std::accumulate(node.socket_slots.begin(), node.socket_slots.end(), 0U);
}

inline Layout layout_of(const Numbers& node_of_rank) {
    Layout layout{node_of_rank, {}};
    for (auto node = node_of_rank.begin(); node != node_of_rank.end(); ++node) {
        layout.slot_of_rank.push_back(static_cast<std::uint32_t>(std::count(node_of_rank.begin(), node, *node)));
    }
    return layout;
}

inline Layout block_layout(const std::vector<Node>& nodes, std::uint32_t rank_count) {
    Numbers node_of_rank;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        node_of_rank.insert(node_of_rank.end(), capacity_of(nodes[node]), node);
    }
    node_of_rank.resize(rank_count);
    return layout_of(node_of_rank);
}

/// Every rank has a slot of its own that exists.
inline bool fits(const Layout& layout, const std::vector<Node>& nodes) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
    for (Rank rank = 0; rank < layout.node_of_rank.size(); ++rank) {
        const std::uint32_t node = layout.node_of_rank[rank];
        const std::uint32_t slot = layout.slot_of_rank.at(rank);
        if (slot >= capacity_of(nodes.at(node)) || !taken.emplace(node, slot).second) return false;
    }
    return true;
}

inline std::uint32_t socket_of(const Layout& layout, const std::vector<Node>& nodes, Rank rank) {
    Numbers sockets;
    const Numbers& slots = nodes[layout.node_of_rank[rank]].socket_slots;
    for (std::uint32_t socket = 0; socket < slots.size(); ++socket)
        sockets.insert(sockets.end(), slots[socket], socket);
    return sockets.at(layout.slot_of_rank[rank]);
}

inline Profile profile_of(std::uint32_t rank_count, const std::vector<CallsToAdd>& all) {
    ProfileBuilder job(rank_count);
    for (const CallsToAdd& calls : all) job.add(calls);
    return std::move(job.profile);
}

struct Cost {
    std::uint64_t bottleneck = 0;
    std::uint64_t side_by_side = 0;
    std::uint64_t off_node = 0;
    std::uint64_t cross_socket = 0;
    std::vector<std::uint64_t> totals;  ///< Sent plus received, by node.

    /// In the order in which the objective compares them.
    std::array<std::uint64_t, 3> measures(Objective objective) const {
        const std::uint64_t total = std::ranges::max(totals);
        if (objective == Objective::balance) return {total, bottleneck, off_node};
        return {objective == Objective::bottleneck ? bottleneck : side_by_side, total, off_node};
    }
};

inline Cost cost(const std::vector<CallsToAdd>& all, const std::vector<Node>& nodes, const Layout& layout) {
    Cost result{.totals = std::vector<std::uint64_t>(nodes.size())};
    std::vector<std::uint64_t> of_small_calls(2 * nodes.size());
    for (const CallsToAdd& calls : all) {
        const bool is_small = 2 * calls.bytes.size() <= layout.node_of_rank.size();
        std::vector<std::uint64_t> one_way(2 * nodes.size());
        for (Rank row = 0; row < calls.bytes.size(); ++row) {
            for (Rank column = 0; column < calls.bytes.size(); ++column) {
                const std::uint64_t bytes = calls.calls * calls.bytes[row][column];
                if (bytes == 0) continue;
                const Rank sender = calls.ranks.empty() ? row : calls.ranks[row];
                const Rank receiver = calls.ranks.empty() ? column : calls.ranks[column];
                const std::size_t from = layout.node_of_rank[sender];
                const std::size_t to = layout.node_of_rank[receiver];
                result.totals[from] += bytes;
                result.totals[to] += bytes;
                if (from != to) {
                    result.off_node += bytes;
                    one_way[2 * from] += bytes;
                    one_way[2 * to + 1] += bytes;
                } else if (nodes[from].socket_slots.size() > 1 &&
                           socket_of(layout, nodes, sender) != socket_of(layout, nodes, receiver)) {
                    result.cross_socket += bytes;
                }
            }
        }
        result.bottleneck += std::ranges::max(one_way);
        if (!is_small) result.side_by_side += std::ranges::max(one_way);
        for (std::size_t index = 0; is_small && index < one_way.size(); ++index)
            of_small_calls[index] += one_way[index];
    }
    result.side_by_side += std::ranges::max(of_small_calls);
    return result;
}

/// The least measures of any layout. Exact for scores below 2,000, where 0.05% is less than a byte.
inline std::array<std::uint64_t, 3> optimum(const std::vector<CallsToAdd>& all, const std::vector<Node>& nodes,
                                            std::uint32_t rank_count, Objective objective) {
    std::array<std::uint64_t, 3> least{UINT64_MAX};
    Layout layout{Numbers(rank_count), Numbers(rank_count)};
    Numbers used(nodes.size());
    const auto place_from = [&](const auto& self, Rank rank) -> void {
        if (rank == rank_count) {
            least = std::min(least, cost(all, nodes, layout).measures(objective));
            return;
        }
        for (std::uint32_t node = 0; node < nodes.size(); ++node) {
            if (used[node] == capacity_of(nodes[node])) continue;
            layout.node_of_rank[rank] = node;
            layout.slot_of_rank[rank] = used[node]++;
            self(self, rank + 1);
            --used[node];
        }
    };
    place_from(place_from, 0);
    return least;
}

/// Up to four nodes of up to three sockets, often unequal and with slots to spare.
inline std::vector<Node> random_nodes(std::uint32_t rank_count) {
    std::vector<Node> nodes = nodes_of(Numbers(pick(1, 4)));
    for (Node& node : nodes) node.socket_slots.resize(pick(1, 3));
    for (std::uint32_t slots = rank_count + pick(0, 1) * pick(1, 3); slots > 0; --slots) {
        Numbers& sockets = nodes[pick(0, static_cast<std::uint32_t>(nodes.size() - 1))].socket_slots;
        ++sockets[pick(0, static_cast<std::uint32_t>(sockets.size() - 1))];
    }
    return nodes;
}

inline Layout random_layout(const std::vector<Node>& nodes, std::uint32_t rank_count) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> free;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        for (std::uint32_t slot = 0; slot < capacity_of(nodes[node]); ++slot) free.emplace_back(node, slot);
    }
    Layout layout;
    while (layout.node_of_rank.size() < rank_count) {
        const auto taken = free.begin() + pick(0, static_cast<std::uint32_t>(free.size() - 1));
        layout.node_of_rank.push_back(taken->first);
        layout.slot_of_rank.push_back(taken->second);
        free.erase(taken);
    }
    return layout;
}

/// As `rc::check` with fewer cases, for properties that take a search each.
template <class Property>
bool holds_in(int cases, const Property& property) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.maxSuccess = cases;
    parameters.disableShrinking = true;
    const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, std::cerr);
    return result.is<rc::detail::SuccessResult>();
}

}  // namespace a2ascope::reference
