#pragma once

#include <vector>

#include "analysis/selection.hpp"
#include "placement/plan.hpp"

namespace a2ascope {

/// What the plan could not know, or was told to leave out.
std::vector<PlanCaveat> describe_plan_caveats(const PlacementPlan& plan, const Selection& everything,
                                              const HostMap& map, const PlanOptions& options);

}  // namespace a2ascope
