#pragma once

#include <vector>

#include "tune/results.hpp"

// What follows from the samples. Nothing here measures.

namespace a2ascope::tune {

/// Sets each point's verdicts and the series' bands. The default stays unless another is faster beyond noise.
void choose(Series& series);

/// Goes back to the default wherever the fresh samples show no gain.
void withdraw_unconfirmed(Series& series);

/// The contenders, after the default, of which more samples could still change a choice at this point.
std::vector<std::size_t> open_contenders(const Series& series, const Point& point);

/// It has too few samples for any choice but the default, and more could change that.
bool is_unknown(const Series& series, const Point& point);

/// Block sizes that would narrow a crossover down, where its place matters.
std::vector<std::uint64_t> sizes_at_crossovers(const Series& series);

/// The time of the contest's winner over that of what it replaces, by the fresh samples, if there are enough of them.
std::optional<Ratio> checked_ratio(const Point& point, Contest contest);

}  // namespace a2ascope::tune
