#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace a2ascope {
namespace {

constexpr std::uint64_t fewest_times_for_interval = 6;

std::uint64_t percentile(const std::vector<std::uint64_t>& sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const std::uint64_t gap = sorted[std::min(below + 1, sorted.size() - 1)] - sorted[below];
    return sorted[below] +
           static_cast<std::uint64_t>(std::round((place - std::floor(place)) * static_cast<double>(gap)));
}

/// How many times lie on each side of the median's interval: the count below the median is binomial, so nearly normal.
std::size_t times_beside_interval(std::size_t count) {
    const auto times = static_cast<double>(count);
    return static_cast<std::size_t>(std::max(0.0, (times - 1 - 1.96 * std::sqrt(times)) / 2));
}

}  // namespace

TimeDistribution distribution_of(std::vector<std::uint64_t> times_ns) {
    if (times_ns.empty()) return {};
    std::sort(times_ns.begin(), times_ns.end());
    const std::uint64_t total_ns = std::accumulate(times_ns.begin(), times_ns.end(), std::uint64_t{0});
    const std::size_t beside = times_beside_interval(times_ns.size());
    return {.count = times_ns.size(),
            .total_ns = total_ns,
            .mean_ns = total_ns / times_ns.size(),
            .min_ns = times_ns.front(),
            .p5_ns = percentile(times_ns, 0.05),
            .median_ns = percentile(times_ns, 0.5),
            .p95_ns = percentile(times_ns, 0.95),
            .p99_ns = percentile(times_ns, 0.99),
            .max_ns = times_ns.back(),
            .median_low_ns = times_ns[beside],
            .median_high_ns = times_ns[times_ns.size() - 1 - beside]};
}

bool median_is_within(const TimeDistribution& times, double share) {
    const std::uint64_t reach_ns =
        std::max(times.median_high_ns - times.median_ns, times.median_ns - times.median_low_ns);
    return times.count >= fewest_times_for_interval &&
           static_cast<double>(reach_ns) <= share * static_cast<double>(times.median_ns);
}

bool medians_differ(const TimeDistribution& a, const TimeDistribution& b) {
    return std::min(a.count, b.count) >= fewest_times_for_interval &&
           (a.median_high_ns < b.median_low_ns || b.median_high_ns < a.median_low_ns);
}

}  // namespace a2ascope
