#pragma once

#include <cstdint>
#include <vector>

#include "measure/workload.hpp"
#include "model/profile.hpp"

namespace a2ascope {

struct ReplayOptions {
    OperationSet operations = OperationSet{}.set();
    std::size_t max_patterns = 1000;  ///< Those that move the most bytes in all are kept.
    double call_factor = 1;
    bool point_to_point = true;
};

/// How much of a profile a replay stands for, before any scaling.
struct Coverage {
    struct Part {
        std::uint64_t patterns = 0;
        std::uint64_t calls = 0;
        std::uint64_t bytes = 0;
    };
    Part replayed;
    Part recorded;
    std::uint64_t point_to_point_bytes = 0;  ///< Recorded.
    bool replays_point_to_point = false;
    std::uint64_t other_calls = 0;  ///< Of the collectives that have no pattern, which are left out.
    bool profile_is_complete = true;
};

struct Replay {
    std::vector<Step> steps;
    Coverage coverage;
};

/// Each pattern is called as often as its weight says, beside others that share no rank with it. Point-to-point totals
/// become a last step of equal rounds. Throws `Error` if there is nothing to replay.
Replay plan_replay(const Profile& profile, const ReplayOptions& options, double byte_factor);

}  // namespace a2ascope
