#include "peers.hpp"

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "placement/search/workload.hpp"

// Scotch's header needs <cstdio> and <cstdint> before it.
#include <metis.h>
#include <scotch.h>

namespace a2ascope {

PeerGraph peer_graph(const WorldMatrix& matrix) {
    std::vector<std::vector<search::Link>> links(matrix.rows.size());
    double total = 0;
    for (Rank sender = 0; sender < links.size(); ++sender) {
        for_each_cell(matrix.rows[sender], [&](Rank receiver, std::uint64_t bytes) {
            if (receiver == sender) return;
            links[sender].push_back({receiver, static_cast<double>(bytes)});
            links[receiver].push_back({sender, static_cast<double>(bytes)});
            total += static_cast<double>(bytes);
        });
    }
    constexpr double total_weight = 1 << 28;  // Both libraries add weights up in 32 bits.
    PeerGraph graph{{0}, {}, {}};
    for (std::vector<search::Link>& of_rank : links) {
        search::merge_links(of_rank);
        for (const search::Link& link : of_rank) {
            graph.ends.push_back(static_cast<std::int32_t>(link.unit));
            graph.weights.push_back(std::max(1, static_cast<std::int32_t>(link.bytes / total * total_weight)));
        }
        graph.starts.push_back(narrow<std::int32_t>(graph.ends.size()));
    }
    return graph;
}

std::vector<std::uint32_t> scotch_parts(PeerGraph& graph, std::uint32_t node_count) {
    const auto part_count = narrow<SCOTCH_Num>(node_count);
    std::vector<SCOTCH_Num> parts(graph.starts.size() - 1);
    SCOTCH_Context context;
    SCOTCH_Graph source;
    SCOTCH_Graph bound;
    SCOTCH_Strat strategy;
    const bool failed =
        SCOTCH_contextInit(&context) != 0 || SCOTCH_contextRandomClone(&context) != 0 ||
        SCOTCH_contextThreadSpawn(&context, 1, nullptr) != 0 || SCOTCH_graphInit(&source) != 0 ||
        SCOTCH_graphInit(&bound) != 0 || SCOTCH_stratInit(&strategy) != 0 ||
        SCOTCH_graphBuild(&source, 0, narrow<SCOTCH_Num>(parts.size()), graph.starts.data(), nullptr, nullptr, nullptr,
                          graph.starts.back(), graph.ends.data(), graph.weights.data()) != 0 ||
        SCOTCH_contextBindGraph(&context, &source, &bound) != 0 ||
        SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATBALANCE, part_count, 0.01) != 0 ||
        SCOTCH_graphPart(&bound, part_count, &strategy, parts.data()) != 0;
    if (failed) throw Error("Scotch failed");
    SCOTCH_stratExit(&strategy);
    SCOTCH_graphExit(&bound);
    SCOTCH_graphExit(&source);
    SCOTCH_contextExit(&context);
    return {parts.begin(), parts.end()};
}

std::vector<std::uint32_t> metis_parts(PeerGraph& graph, std::uint32_t node_count) {
    std::vector<idx_t> parts(graph.starts.size() - 1);
    auto rank_count = narrow<idx_t>(parts.size());
    auto part_count = narrow<idx_t>(node_count);
    idx_t constraints = 1;
    idx_t cut = 0;
    // Recursive bisection: with so few ranks in a part, the k-way method overfills most nodes.
    if (METIS_PartGraphRecursive(&rank_count, &constraints, graph.starts.data(), graph.ends.data(), nullptr, nullptr,
                                 graph.weights.data(), &part_count, nullptr, nullptr, nullptr, &cut,
                                 parts.data()) != METIS_OK) {
        throw Error("METIS failed");
    }
    return {parts.begin(), parts.end()};
}

bool repair(const PeerGraph& graph, std::uint32_t node_count, std::uint32_t slots, std::vector<std::uint32_t>& parts) {
    std::vector<std::vector<Rank>> ranks = search::units_by_node(parts, node_count);
    bool was_overfull = false;
    for (std::uint32_t node = 0; node < node_count; ++node) {
        for (; ranks[node].size() > slots; was_overfull = true) {
            std::tuple<std::int64_t, Rank, std::uint32_t> cheapest{INT64_MAX, 0, 0};
            for (const Rank rank : ranks[node]) {
                std::vector<std::int64_t> ties(node_count);
                for (auto edge = std::size_t(graph.starts[rank]); edge < std::size_t(graph.starts[rank + 1]); ++edge) {
                    ties[parts[std::size_t(graph.ends[edge])]] += graph.weights[edge];
                }
                for (std::uint32_t other = 0; other < node_count; ++other) {
                    if (ranks[other].size() < slots)
                        cheapest = std::min(cheapest, {ties[node] - ties[other], rank, other});
                }
            }
            const auto [loss, rank, target] = cheapest;
            std::erase(ranks[node], rank);
            ranks[parts[rank] = target].push_back(rank);
        }
    }
    return was_overfull;
}

}  // namespace a2ascope
