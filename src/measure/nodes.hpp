#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/traffic.hpp"
#include "measure/workload.hpp"

namespace a2ascope {

/// `count` equal groups of consecutive ranks, named "node 0" and so on. Throws `Error` if they cannot be equal.
HostMap consecutive_nodes(std::uint32_t rank_count, std::uint64_t count);

/// The bytes of some calls.
struct NodeTraffic {
    std::uint64_t bytes = 0;
    std::uint64_t off_node_bytes = 0;
    /// Over the calls, the most that any node sends to or receives from the others in that call. Time follows this.
    std::uint64_t busiest_node_bytes = 0;
    std::vector<HostTraffic> by_node;

    void add(const NodeTraffic& other, std::uint64_t times);
};

/// Of one call.
NodeTraffic traffic_of(const Step& step, const HostMap& nodes);

}  // namespace a2ascope
