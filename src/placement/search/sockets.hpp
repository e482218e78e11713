#pragma once

#include <vector>

#include "placement/placement.hpp"
#include "placement/search/effort.hpp"
#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// Ranks that stay on their node keep their slots. The others take free ones, on the emptiest socket first.
Layout take_slots(const std::vector<Node>& nodes, const Layout& start, const Assignment& assignment);

/// Swaps the slots of ranks on one node so that fewer bytes pass between its sockets, until `end` of the effort. Every
/// socket keeps its number of ranks, and so its share of the memory bandwidth.
Layout arrange_sockets(const Workload& workload, const std::vector<Node>& nodes, Layout layout, Effort& effort,
                       double end);

}  // namespace a2ascope::search
