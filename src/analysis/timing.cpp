#include "analysis/timing.hpp"

#include <algorithm>
#include <array>

namespace a2ascope {

RunTime run_time(const Profile& profile) {
    RunTime time;
    time.has_elapsed = profile.run.has_timestamps();
    if (profile.run.origin != Origin::recorded) time.known = {};
    for (const RankInfo& rank : profile.ranks) {
        if (rank.state == RankState::absent) continue;
        ++time.recorded_ranks;
        time.elapsed_ns = std::max(time.elapsed_ns, rank.elapsed_ns);
        time.all_ranks_ns += rank.elapsed_ns;
        time.nonblocking_busy_ns += rank.nonblocking_busy_ns;
    }
    for (KindId id = 0; id < profile.kinds.size(); ++id) {
        const CallKind& kind = profile.kinds[id];
        time.known |= Known::of(kind);
        if (!kind.unfinished && kind.operation.form == Form::blocking) time.blocking += profile.kind_totals[id];
    }
    return time;
}

std::vector<RankTotals> totals_by_rank(const Profile& profile, const OperationSet& operations) {
    std::vector<RankTotals> sums(profile.ranks.size());
    for (std::uint32_t operation = 0; operation < Operation::count; ++operation) {
        if (!operations[operation]) continue;
        const std::vector<RankTotals>& totals = profile.rank_totals[operation];
        for (Rank rank = 0; rank < totals.size(); ++rank) {
            sums[rank] += totals[rank];
            sums[rank].times_last += totals[rank].times_last;
            sums[rank].wait_caused_ns += totals[rank].wait_caused_ns;
        }
    }
    return sums;
}

std::vector<Known> known_by_rank(const Selection& selection) {
    const Profile& profile = selection.profile();
    if (profile.run.origin == Origin::recorded) return {profile.ranks.size(), Known{true, true, true}};
    std::vector<Known> by_group(profile.groups.size());
    for (const KindId kind : selection.kinds()) by_group[profile.kinds[kind].group] |= Known::of(profile.kinds[kind]);
    std::vector<Known> by_rank(profile.ranks.size());
    for (std::size_t group = 0; group < by_group.size(); ++group) {
        for (const Rank rank : profile.groups[group].ranks) by_rank[rank] |= by_group[group];
    }
    return by_rank;
}

std::uint64_t all_wait_caused_ns(const std::vector<RankTotals>& totals) {
    std::uint64_t sum_ns = 0;
    for (const RankTotals& rank : totals) sum_ns += rank.wait_caused_ns;
    return sum_ns;
}

std::vector<Rank> late_ranks(const std::vector<RankTotals>& totals) {
    const auto callers = std::ranges::count_if(totals, [](const RankTotals& rank) { return rank.calls > 0; });
    if (callers == 0) return {};
    const std::uint64_t mean_ns = all_wait_caused_ns(totals) / static_cast<std::uint64_t>(callers);
    std::vector<Rank> late;
    for (Rank rank = 0; rank < totals.size(); ++rank) {
        if (totals[rank].wait_caused_ns > mean_ns) late.push_back(rank);
    }
    std::stable_sort(late.begin(), late.end(),
                     [&](Rank a, Rank b) { return totals[a].wait_caused_ns > totals[b].wait_caused_ns; });
    return late;
}

std::string_view ClockQuality::name() const {
    if (by_barrier) return "barrier";
    if (one_host) return "one-host";
    if (unaligned()) return "unaligned";
    return alignment == Alignment::offset ? "offset" : "offset-and-drift";
}

ClockQuality clock_quality(const Profile& profile, const HostMap& map) {
    if (profile.run.has_separate_waits()) return {.by_barrier = true};
    ClockQuality quality;
    quality.one_host = map.hosts.size() == 1;
    if (!map.hosts.empty()) quality.alignment = Alignment::offset_and_drift;
    std::uint64_t largest_ns = 0;
    std::uint64_t second_ns = 0;
    for (const Host& host : map.hosts) {
        std::uint64_t error_ns = 0;
        for (const Rank rank : host.ranks) {
            quality.alignment = std::min(quality.alignment, profile.ranks[rank].alignment);
            error_ns = std::max(error_ns, profile.ranks[rank].clock_error_ns);
        }
        second_ns = std::max(second_ns, std::min(largest_ns, error_ns));
        largest_ns = std::max(largest_ns, error_ns);
    }
    // Each error is a distance from rank 0's clock, so two hosts can be apart by the sum of theirs.
    quality.error_ns = std::max(quality.one_host ? 0 : largest_ns + second_ns, profile.clock_violation_ns);
    return quality;
}

std::string_view state_name(RankState state) {
    constexpr std::array<std::string_view, 4> names{"absent", "stopped", "gave-up", "finished"};
    return names[static_cast<std::size_t>(state)];
}

}  // namespace a2ascope
