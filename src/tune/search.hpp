#pragma once

#include <functional>
#include <vector>

#include "tune/sampler.hpp"

namespace a2ascope::tune {

/// Fills in the series, which come most important first, and ends by timing what it chose again. It returns once all is
/// known well enough, the budget is spent or the sampler is stopped, and each series then has its bands.
void search(std::vector<Series>& all_series, Sampler& sampler, double budget_s,
            const std::function<void(double)>& on_progress);

}  // namespace a2ascope::tune
