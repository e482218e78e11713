#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/hosts.hpp"
#include "analysis/patterns.hpp"

namespace a2ascope {

struct HostTraffic {
    std::uint64_t on_node_bytes = 0;  ///< Both sent and received there; includes what ranks send to themselves.
    std::uint64_t sent_off_node_bytes = 0;
    std::uint64_t received_off_node_bytes = 0;

    /// Links carry both directions at once, so the busier one is what takes the time.
    std::uint64_t link_bytes() const { return std::max(sent_off_node_bytes, received_off_node_bytes); }
};

/// Where the bytes of some patterns went, over all their calls.
struct Traffic {
    std::vector<HostTraffic> by_host;  ///< As `HostMap::hosts`.
    std::uint64_t unplaced_bytes = 0;  ///< From or to a rank whose host is unknown; in no host's figures.
};

Traffic host_traffic(const Profile& profile, std::span<const Pattern> patterns, const HostMap& map);

struct PointToPointTotals {
    std::uint64_t bytes = 0;
    std::uint64_t messages = 0;
};

PointToPointTotals point_to_point_totals(const Profile& profile);

}  // namespace a2ascope
