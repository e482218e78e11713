#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace a2ascope {

inline constexpr std::uint64_t no_time = UINT64_MAX;

/// One rank's part in one call.
struct Sample {
    std::uint64_t early_ns = no_time;     ///< How long before the last rank it arrived; `no_time` if not recorded.
    std::uint64_t duration_ns = no_time;  ///< `no_time` if not recorded, or if it never returned.

    /// A rank can leave before the last arrives, as the root of a broadcast may, and then waited only that long.
    std::uint64_t wait_ns() const {
        return early_ns == no_time || duration_ns == no_time ? 0 : std::min(early_ns, duration_ns);
    }

    friend bool operator==(const Sample&, const Sample&) = default;
};

/// Unless a profile is exact, it rounds a last arrival up by at most this part of the time that the last rank took.
inline constexpr std::uint64_t arrival_steps_per_transfer = 16;

struct Call {
    std::uint32_t kind = 0;             ///< Index in `Profile::kinds`.
    std::uint64_t communicator = 0;     ///< From 0, in no particular order.
    std::uint64_t number = 0;           ///< From 0, on its communicator or among the starts of its persistent request.
    std::uint64_t last_arrival_ns = 0;  ///< Since `RunInfo::started_unix_ns`.

    friend bool operator==(const Call&, const Call&) = default;
};

/// Consecutive calls of a profile. Calls come communicator by communicator, not in order of time.
struct CallBlock {
    std::vector<Call> calls;
    std::vector<Sample> samples;                 ///< Call after call, each by position.
    std::vector<std::uint32_t> first_sample{0};  ///< For each call, and one more for the end.

    std::span<const Sample> samples_of(std::size_t call) const {
        return {samples.data() + first_sample[call], first_sample[call + 1] - first_sample[call]};
    }
    void add(const Call& call, std::span<const Sample> its_samples) {
        calls.push_back(call);
        samples.insert(samples.end(), its_samples.begin(), its_samples.end());
        first_sample.push_back(static_cast<std::uint32_t>(samples.size()));
    }
    void clear() {
        calls.clear();
        samples.clear();
        first_sample.resize(1);
    }
};

}  // namespace a2ascope
