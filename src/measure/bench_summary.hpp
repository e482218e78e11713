#pragma once

#include <optional>
#include <vector>

#include "measure/bench.hpp"

namespace a2ascope {

struct PatternRatio {
    const StepResult* pattern;
    const StepResult* baseline;
    double measured;                  ///< Of the medians.
    std::optional<double> predicted;  ///< Of the busiest nodes' bytes, if both send any between nodes.
    bool is_beyond_noise;
};

/// Compares each pattern that was timed with the one whose busiest node has the least to do. A replay has none.
std::vector<PatternRatio> pattern_ratios(const BenchResult& result);

struct BenchTotals {
    std::uint64_t calls = 0;
    std::uint64_t planned_calls = 0;
    std::uint64_t time_ns = 0;
    /// What all planned calls would take at their steps' means, if every step was timed.
    std::optional<std::uint64_t> projected_ns = 0;
    NodeTraffic traffic;  ///< Of the calls that were made.
};

BenchTotals totals_of(const BenchResult& result);

}  // namespace a2ascope
