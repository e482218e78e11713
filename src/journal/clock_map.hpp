#pragma once

#include <cstdint>
#include <span>

#include "journal/log_format.hpp"
#include "journal/node_format.hpp"

namespace a2ascope {

/// Turns a node's ticks into the job's time. All its ranks share one, so they are never out of step with each other.
class ClockMap {
public:
    ClockMap() = default;
    ClockMap(const NodeHeader& node, std::span<const RankHeader> ranks);

    /// Nanoseconds since 1970 as rank 0's wall clock had it at the start.
    std::uint64_t time_ns(std::uint64_t ticks) const {
        // A log keeps the low 61 bits of a reading; the shifts give the distance its sign back.
        const auto distance = static_cast<std::int64_t>((ticks - origin_.ticks) << log_word::tag_bits);
        return origin_.job_ns + scale(distance >> log_word::tag_bits, job_rate_);
    }
    std::uint64_t duration_ns(std::uint64_t ticks) const { return scale(static_cast<std::int64_t>(ticks), own_rate_); }

    Alignment alignment() const { return alignment_; }
    std::uint64_t error_ns() const { return origin_.error_ns; }

private:
    __extension__ using Int128 = __int128;
    static constexpr unsigned fraction_bits = 48;
    static constexpr std::int64_t one = std::int64_t{1} << fraction_bits;

    static std::int64_t rate(std::uint64_t ns, std::uint64_t ticks) {
        return ticks == 0 ? one : static_cast<std::int64_t>(Int128{ns} * one / ticks);
    }
    static std::uint64_t scale(std::int64_t ticks, std::int64_t ns_per_tick) {
        return static_cast<std::uint64_t>((Int128{ticks} * ns_per_tick + one / 2) >> fraction_bits);
    }

    SyncPoint origin_;
    std::int64_t job_rate_ = one;
    std::int64_t own_rate_ = one;  // Durations use this: in a short job, the error of an alignment would distort them.
    Alignment alignment_ = Alignment::wall_clock;
};

}  // namespace a2ascope
