#include "survey/survey.hpp"

#include <algorithm>

#include "analysis/selection.hpp"
#include "measure/statistics.hpp"

namespace a2ascope {

Spread spread_of(std::vector<std::uint64_t> values) {
    const TimeDistribution all = distribution_of(std::move(values));
    return {all.count, all.p5_ns, all.median_ns, all.p99_ns};
}

std::uint64_t bytes_per_second(std::uint64_t bytes, std::uint64_t time_ns) {
    return static_cast<std::uint64_t>(std::max(1.0, 1e9 * ratio(bytes, std::max<std::uint64_t>(time_ns, 1))));
}

}  // namespace a2ascope
