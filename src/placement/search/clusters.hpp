#pragma once

#include <vector>

#include "placement/search/graph.hpp"
#include "placement/search/random.hpp"

namespace a2ascope::search {

/// Pairs units with the partner on their node to which they are most tied for its size. The others stay alone.
std::vector<std::vector<Unit>> pair_partners(const Workload& workload, const Assignment& assignment, Random& random);

}  // namespace a2ascope::search
