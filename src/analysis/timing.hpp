#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/hosts.hpp"
#include "analysis/selection.hpp"

namespace a2ascope {

/// Where the whole run's time went, whatever is selected. All but `elapsed_ns` is added over ranks.
struct RunTime {
    std::uint64_t recorded_ranks = 0;
    std::uint64_t elapsed_ns = 0;  ///< The longest rank's.
    std::uint64_t all_ranks_ns = 0;
    CallTotals blocking;
    std::uint64_t nonblocking_busy_ns = 0;
    bool has_elapsed = true;           ///< False in an import.
    Known known = {true, true, true};  ///< Only an import can lack any.

    /// Leaves out the part of non-blocking collectives that may have overlapped computation.
    std::uint64_t collective_ns() const { return blocking.duration_ns + nonblocking_busy_ns; }
    /// Of the run or, without elapsed times, of the time in the calls.
    double share(std::uint64_t summed_ns) const {
        return ratio(summed_ns, has_elapsed ? all_ranks_ns : blocking.duration_ns);
    }
    /// At most 1, which threads that are in collectives side by side would exceed. Needs `has_elapsed`.
    double collective_share() const { return std::min(1.0, share(collective_ns())); }
    std::uint64_t per_rank_ns(std::uint64_t summed_ns) const {
        return recorded_ranks == 0 ? 0 : summed_ns / recorded_ranks;
    }
};

RunTime run_time(const Profile& profile);

/// Each rank's totals over `operations`.
std::vector<RankTotals> totals_by_rank(const Profile& profile, const OperationSet& operations);

/// What is known of each rank's totals.
std::vector<Known> known_by_rank(const Selection& selection);

std::uint64_t all_wait_caused_ns(const std::vector<RankTotals>& totals);

/// The ranks that caused more waiting than the mean of those with calls, worst first.
std::vector<Rank> late_ranks(const std::vector<RankTotals>& totals);

/// How far times on different hosts, and so waiting, can be trusted.
struct ClockQuality {
    bool by_barrier = false;  ///< Each rank timed a barrier, so no clocks were compared.
    bool one_host = false;
    Alignment alignment = Alignment::wall_clock;  ///< The poorest rank's.
    std::uint64_t error_ns = 0;                   ///< Between any two ranks; when unaligned, only a lower bound.

    bool unaligned() const { return !by_barrier && !one_host && alignment == Alignment::wall_clock; }
    std::string_view name() const;
};

ClockQuality clock_quality(const Profile& profile, const HostMap& map);

std::string_view state_name(RankState state);

}  // namespace a2ascope
