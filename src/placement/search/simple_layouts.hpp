#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "placement/search/graph.hpp"

namespace a2ascope::search {

/// How many ranks each node gets.
using Quotas = std::vector<std::uint32_t>;

/// Filling the largest nodes, and spreading over all; only one if no slot is spare.
std::vector<Quotas> choose_quotas(std::span<const std::uint32_t> capacities, std::uint32_t rank_count);

/// Offers layouts that take little work, the likelier first, for as long as `offer` returns true.
void offer_simple_layouts(const Workload& workload, const Graph& graph, const Quotas& quotas,
                          const std::function<bool(const Assignment&)>& offer);

}  // namespace a2ascope::search
