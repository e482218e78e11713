#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "convert/import/folder.hpp"

namespace a2ascope::importing {

/// Consecutive calls of a lead about which every file says the same. What no file has is null.
struct Stretch {
    Range calls;
    const CountBlock* sent = nullptr;
    const CountBlock* received = nullptr;
    const TimeBlock* durations = nullptr;
    const TimeBlock* waits = nullptr;
    const TraceContext* trace = nullptr;
    const Location* location = nullptr;
};

struct Communicator {
    Collective collective = Collective::alltoallv;
    Group group;
    std::deque<Stretch> stretches;  ///< By rising call number. With times there is one for each call.
};

/// The five runs' files, joined by lead and call number. Points into the folder.
struct JoinedCalls {
    std::uint32_t rank_count = 0;
    std::vector<Communicator> communicators;
    std::uint64_t calls_read_as_world = 0;  ///< No location file gives their ranks.
    std::uint64_t calls_left_out = 0;       ///< Their world ranks are unknown.
    std::vector<std::string> left_out_at;
    std::uint64_t calls_unmeasured = 0;  ///< A location file lists them after calls that have counts or times.
    std::vector<std::string> unmeasured_at;
};

/// Throws `Error` where files contradict each other, or if no call can be given its world ranks.
JoinedCalls join_calls(const Folder& folder);

}  // namespace a2ascope::importing
