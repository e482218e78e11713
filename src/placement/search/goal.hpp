#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "placement/search/state.hpp"

namespace a2ascope::search {

/// Results this close to the best count as equal in the first measure.
inline constexpr double tolerance = 0.0005;

/// An assignment that the search came by.
struct Found {
    Assignment assignment;
    Measures measures;
};

/// Which of two results is the better: by the first measure, then the second, then bytes between nodes.
struct Goal {
    Peak Measures::*first = &Measures::bottleneck;
    Peak Measures::*second = &Measures::total;
    double enough = 0;    ///< Up to this, the first measure makes no difference.
    double rounding = 0;  ///< Nor do differences this small, which come from adding up floating-point numbers.

    std::array<double, 3> key(const Measures& measures) const {
        return {std::max(enough, (measures.*first).exact), (measures.*second).exact, measures.off_node};
    }
    bool prefers(const Measures& a, const Measures& b) const {
        const std::array<double, 3> of_a = key(a);
        const std::array<double, 3> of_b = key(b);
        for (std::size_t level = 0; level < of_a.size(); ++level) {
            if (std::abs(of_a[level] - of_b[level]) > rounding) return of_a[level] < of_b[level];
        }
        return false;
    }
};

/// For a workload whose ranks send and receive these volumes.
inline double rounding_of(const Workload& workload) {
    double volume = 0;
    for (const double bytes : workload.volumes) volume += bytes;
    return 1e-12 * volume;
}

}  // namespace a2ascope::search
