#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/traffic.hpp"
#include "analysis/world_matrix.hpp"
#include "model/on_progress.hpp"
#include "model/profile.hpp"

namespace a2ascope {

/// A host that ranks may be put on.
struct Node {
    std::string name;
    /// How many ranks fit on each of its sockets. A node whose sockets are unknown has one.
    std::vector<std::uint32_t> socket_slots;
};

/// Where each world rank runs.
struct Layout {
    std::vector<std::uint32_t> node_of_rank;
    /// From 0 on its node, counting through the first socket's slots, then the second's.
    std::vector<std::uint32_t> slot_of_rank;
};

enum class Objective : std::uint8_t {
    bottleneck,    ///< `LayoutCost::bottleneck_bytes`; within 0.05% of the best, even totals and then less traffic.
    balance,       ///< Even totals first.
    side_by_side,  ///< As `bottleneck`, with `LayoutCost::side_by_side_bytes` in its place.
};

struct PlacementOptions {
    Objective objective = Objective::bottleneck;
    /// In place of the default effort, which is a count of steps and so gives the same answer each time.
    std::optional<std::chrono::duration<double>> budget = {};
    OnProgress on_progress = ignore_progress;  ///< Called on the caller's thread.
    double effort = 1;                         ///< Multiplies the default count of steps.
};

/// Over the whole run.
struct NodeLoad : HostTraffic {
    std::uint32_t ranks = 0;

    /// What its ranks send plus what they receive. Totals are the more even, the less the largest is.
    std::uint64_t total_bytes() const { return 2 * on_node_bytes + sent_off_node_bytes + received_off_node_bytes; }
};

struct LayoutCost {
    /// Over all calls, what the call's busiest node sends to or receives from other nodes: the sum of the next three.
    std::uint64_t bottleneck_bytes = 0;
    std::uint64_t all_to_all_bytes = 0;
    std::uint64_t other_collective_bytes = 0;
    std::uint64_t point_to_point_bytes = 0;

    /// As `bottleneck_bytes`, with all calls on at most half of the ranks counted as one, since they can share a node's
    /// link at the same time. The two are equal without such calls. The default objective never makes this worse.
    std::uint64_t side_by_side_bytes = 0;

    std::uint64_t off_node_bytes = 0;
    std::uint64_t cross_socket_bytes = 0;  ///< Between the sockets of one node.
    std::vector<NodeLoad> loads;           ///< By node.
};

/// The traffic that a placement is judged by. Other collectives than all-to-all count by a model of their messages.
struct TrafficChoice {
    OperationSet operations = OperationSet{}.set();
    bool point_to_point = true;
};

/// All of that traffic over the whole run.
WorldMatrix placed_traffic(const Profile& profile, const TrafficChoice& traffic);

/// Exact.
LayoutCost cost_of(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& layout);

struct Placed {
    LayoutCost start_cost;
    Layout layout;
    LayoutCost cost;
};

/// The best layout found: `start`, which must fit the nodes, unless another is better. It overfills no node.
Placed place_ranks(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& start, const PlacementOptions& options);

}  // namespace a2ascope
