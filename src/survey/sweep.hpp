#pragma once

#include "survey/instrument.hpp"
#include "survey/survey.hpp"

namespace a2ascope {

/// One probe at many sizes.
struct Sweep {
    SurveyCurve curve;
    Probe probe;
    std::uint64_t largest_bytes = 0;
    double weight = 1;  ///< Its claim on time, against other sweeps'.
    /// For a stream: smaller messages go so many at once that they come to this, but no more than 64.
    std::uint64_t window_bytes = 0;
    std::uint64_t flows_per_node = 1;  ///< A stream's rate is of so many together.

    Probe probe_of(std::uint64_t bytes) const;
};

/// Gives the curves their points. A size is first tried once smaller ones show that there is time for it, and widely
/// spaced sizes come before those between them. Then all points take turns for the rest of the time.
void run_sweeps(const TimeSlot& slot, const std::vector<Pairing>& pairings, std::vector<Sweep>& sweeps);

}  // namespace a2ascope
