#pragma once

#include <cstdint>
#include <span>

#include "placement/search/effort.hpp"
#include "placement/search/goal.hpp"

namespace a2ascope::search {

/// An assignment that is as good as `found` and has more units where they are in `home`. It renames nodes where their
/// units fit, and then, until `end` of the effort, takes back the moves that gain nothing.
Assignment settle(State& state, const Goal& goal, std::span<const std::uint32_t> capacities, const Assignment& home,
                  Assignment found, Effort& effort, double end);

}  // namespace a2ascope::search
