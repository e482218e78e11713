#pragma once

#include <cstddef>
#include <span>

#include "placement/placement.hpp"

namespace a2ascope::search {

/// The index of the best of these costs. The first is that of the start, which wins any tie and is never made worse.
std::size_t choose_best(std::span<const LayoutCost> costs, Objective objective);

}  // namespace a2ascope::search
