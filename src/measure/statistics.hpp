#pragma once

#include <cstdint>
#include <vector>

namespace a2ascope {

/// Of some times, all 0 if there were none. Percentiles are interpolated between neighbours.
struct TimeDistribution {
    std::uint64_t count = 0;
    std::uint64_t total_ns = 0;
    std::uint64_t mean_ns = 0;
    std::uint64_t min_ns = 0;
    std::uint64_t p5_ns = 0;
    std::uint64_t median_ns = 0;
    std::uint64_t p95_ns = 0;
    std::uint64_t p99_ns = 0;
    std::uint64_t max_ns = 0;
    /// The median's 95% confidence interval, whatever the distribution. With under 6 times it is their range.
    std::uint64_t median_low_ns = 0;
    std::uint64_t median_high_ns = 0;
};

TimeDistribution distribution_of(std::vector<std::uint64_t> times_ns);

/// There are enough times for a confidence interval, and it reaches no further than `share` of the median from it.
bool median_is_within(const TimeDistribution& times, double share);

/// There are enough times for confidence intervals, and those do not overlap.
bool medians_differ(const TimeDistribution& a, const TimeDistribution& b);

}  // namespace a2ascope
