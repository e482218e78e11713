#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement/search/effort.hpp"
#include "placement/search/goal.hpp"

namespace a2ascope::search {

/// Searches until `end` of the effort is spent, or sooner if there is nothing to gain. Returns a few assignments that
/// are better than `start` for this workload, to be judged on the whole traffic.
std::vector<Assignment> search_nodes(const Workload& workload, std::span<const std::uint32_t> capacities,
                                     const Assignment& start, Goal goal, Effort& effort, double end);

}  // namespace a2ascope::search
