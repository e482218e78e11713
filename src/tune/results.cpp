#include "tune/results.hpp"

#include <algorithm>

namespace a2ascope::tune {

void Samples::add(std::span<const std::uint64_t> times_ns, std::span<const std::uint64_t> default_times_ns) {
    constexpr std::uint64_t million = 1'000'000;
    for (std::size_t index = 0; index < std::min(times_ns.size(), default_times_ns.size()); ++index) {
        times_ns_.push_back(times_ns[index]);
        millionths_.push_back(million * (times_ns[index] + 1) / (default_times_ns[index] + 1));
    }
    if (millionths_.empty()) return;
    const TimeDistribution ratios = distribution_of(millionths_);
    ratio_ = Ratio{static_cast<double>(ratios.median_low_ns), static_cast<double>(ratios.median_ns),
                   static_cast<double>(ratios.median_high_ns)}
                 .over(million);
}

bool Series::has_profile() const {
    return std::ranges::any_of(points, [](const Point& point) { return point.calls > 0; });
}

bool Series::changes_library() const {
    return std::ranges::any_of(bands[by_library], [](const Band& band) { return band.contender != default_contender; });
}

std::vector<const Point*> Series::curve() const {
    std::vector<const Point*> leaders;
    for (const Point& point : points) {
        const bool is_first = leaders.empty() || leaders.back()->block_bytes != point.block_bytes;
        if (is_first && point.is_measured()) leaders.push_back(&point);
    }
    return leaders;
}

std::string operation_name(Method method) {
    return method == Method::alltoall ? "MPI_Alltoall" : "MPI_Alltoallv";
}

std::vector<const Series*> changed_series(std::span<const Series> all_series, Method method) {
    std::vector<const Series*> changed;
    for (const Series& series : all_series) {
        if (series.method == method && series.changes_library()) changed.push_back(&series);
    }
    std::ranges::sort(changed, {}, &Series::ranks);
    return changed;
}

}  // namespace a2ascope::tune
