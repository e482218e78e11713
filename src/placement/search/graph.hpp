#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// The bytes between units over all steps. Of a large dense part it has only a band.
class Graph {
public:
    explicit Graph(const Workload& workload);

    std::uint32_t unit_count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
    std::size_t link_count() const { return links_.size(); }
    std::span<const Link> links_of(Unit unit) const {
        return {links_.data() + starts_[unit], links_.data() + starts_[unit + 1]};
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<Link> links_;
};

/// Scotch's cut into parts of about `quotas` units, none of which is above its capacity.
Assignment partition(const Graph& graph, std::span<const std::uint32_t> quotas,
                     std::span<const std::uint32_t> capacities, std::size_t seed);

/// What `partition` takes, in steps of `Effort`.
double partition_work(const Graph& graph, std::size_t node_count);

/// Moves the units that lose least from nodes above their capacity to nodes with room.
void relieve_overfull(const Graph& graph, std::span<const std::uint32_t> capacities, Assignment& assignment);

}  // namespace a2ascope::search
