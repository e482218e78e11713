#pragma once

#include <cstdint>

#include "schedule/cost_model.hpp"

namespace a2ascope {

/// One algorithm at work on an example.
struct Lesson {
    Schedule schedule;
    Sizes sizes = Sizes::known_to_all;

    bool sends_sizes(ScheduleStep step) const { return sizes == Sizes::sent_ahead && schedule.sends_sizes(step); }

    /// Room that a rank needs beside its two buffers: for blocks in transit, and for a round's packed messages.
    std::uint64_t extra_blocks() const;
    /// Whether one buffer can be both send and receive buffer with no copy of it: every block has left its place by
    /// the end of the step that fills it.
    bool works_in_place() const;
};

}  // namespace a2ascope
