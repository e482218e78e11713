#pragma once

#include <cstdint>
#include <vector>

#include "placement/placement.hpp"

namespace a2ascope {

/// The bytes between each two ranks over the whole run, as the partitioners take them.
struct PeerGraph {
    std::vector<std::int32_t> starts;
    std::vector<std::int32_t> ends;
    std::vector<std::int32_t> weights;
};

PeerGraph peer_graph(const WorldMatrix& matrix);

// Each gives the node of every rank, allowed a little imbalance: Scotch cuts much worse without it.
std::vector<std::uint32_t> scotch_parts(PeerGraph& graph, std::uint32_t node_count);
std::vector<std::uint32_t> metis_parts(PeerGraph& graph, std::uint32_t node_count);

/// Moves ranks off overfull nodes, each time the one that adds least to the cut. Returns whether any was.
bool repair(const PeerGraph& graph, std::uint32_t node_count, std::uint32_t slots, std::vector<std::uint32_t>& parts);

}  // namespace a2ascope
