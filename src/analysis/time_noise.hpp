#pragma once

#include <vector>

#include "analysis/block_source.hpp"
#include "analysis/selection.hpp"

namespace a2ascope {

/// How much the summed times of some calls would scatter if the calls were made again, as variances in square
/// nanoseconds. Those of different calls add up.
struct TimeNoise {
    double duration = 0;
    double wait = 0;

    TimeNoise& operator+=(const TimeNoise& other) { return *this = {duration + other.duration, wait + other.wait}; }
};

/// By `KindId`, from the scatter among the calls of each kind, which all do the same work.
std::vector<TimeNoise> noise_by_kind(const Selection& selection, const BlockSource& blocks);

}  // namespace a2ascope
