#include "measure/bench_summary.hpp"

#include <algorithm>

#include "analysis/selection.hpp"

namespace a2ascope {

std::vector<PatternRatio> pattern_ratios(const BenchResult& result) {
    if (result.coverage) return {};
    const auto order = [](const StepResult& step) {
        return std::tuple(step.times.count == 0, step.traffic.busiest_node_bytes == 0, step.traffic.busiest_node_bytes);
    };
    const StepResult& baseline = *std::ranges::min_element(result.steps, {}, order);
    std::vector<PatternRatio> ratios;
    for (const StepResult& step : result.steps) {
        if (&step == &baseline || step.times.count == 0) continue;
        const double predicted = ratio(step.traffic.busiest_node_bytes, baseline.traffic.busiest_node_bytes);
        ratios.push_back({&step, &baseline, ratio(step.times.median_ns, baseline.times.median_ns),
                          predicted > 0 ? std::optional(predicted) : std::nullopt,
                          medians_differ(step.times, baseline.times)});
    }
    return ratios;
}

BenchTotals totals_of(const BenchResult& result) {
    BenchTotals totals;
    for (const StepResult& step : result.steps) {
        totals.calls += step.times.count;
        totals.planned_calls += step.planned_calls;
        totals.time_ns += step.times.total_ns;
        totals.traffic.add(step.traffic, step.times.count);
        if (step.times.count == 0) totals.projected_ns.reset();
        if (totals.projected_ns) {
            *totals.projected_ns += step.times.total_ns + (step.planned_calls - step.times.count) * step.times.mean_ns;
        }
    }
    return totals;
}

}  // namespace a2ascope
