#pragma once

#include <cstdint>
#include <span>

#include "placement/search/traffic.hpp"
#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// A workload with a unit for each rank and a step for each exchange, as far as memory allows. The heaviest exchanges
/// are parts of their own, and the others are added up with their like.
class Reduction {
public:
    Reduction(const Traffic& traffic, std::span<const std::uint64_t> rank_volumes, std::size_t node_count);

    const Workload& workload() const { return workload_; }
    /// Whether `join_side_by_side` would change anything.
    bool has_side_by_side_steps() const { return first_beside_ + 1 < workload_.parts.size(); }
    /// Makes one step of all parts that can run beside others.
    void join_side_by_side();

private:
    Workload workload_;
    std::size_t first_beside_ = 0;  // Such parts come last.
};

}  // namespace a2ascope::search
