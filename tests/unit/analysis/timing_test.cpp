#include "analysis/timing.hpp"

#include <gtest/gtest.h>

#include "analysis/cores.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

TEST(RunTime, NonBlockingCallsCountOnlyWhileBusy) {
    ProfileBuilder job(2);
    job.add({.samples = samples_taking(2, 100 * millisecond_ns)});
    job.add(
        {.operation = {Collective::alltoall, Form::nonblocking}, .samples = samples_taking(2, 800 * millisecond_ns)});
    job.profile.ranks[1].nonblocking_busy_ns = 50 * millisecond_ns;
    EXPECT_DOUBLE_EQ(run_time(job.profile).collective_share(), 0.125);

    job.add({.calls = 5, .samples = samples_taking(2, second_ns)});
    EXPECT_EQ(run_time(job.profile).collective_share(), 1);
}

TEST(LateRanks, CauseMoreWaitingThanTheMeanInTheChosenOperations) {
    ProfileBuilder job(3);
    job.add({.calls = 10, .samples = samples_with_late(3, 0, 5)});
    job.add({.calls = 20, .samples = samples_with_late(3, 1, 1)});
    job.add({.operation = {Collective::barrier}, .samples = samples_with_late(3, 2, 70)});
    const std::vector<RankTotals> totals = totals_by_rank(job.profile, OperationSet{}.set());
    EXPECT_EQ(late_ranks(totals), (std::vector<Rank>{2, 0}));
    EXPECT_EQ(totals[2].wait_caused_ns, 140);
    EXPECT_EQ(totals[1].wait_ns, 120);
    EXPECT_EQ(late_ranks(totals_by_rank(job.profile, parse_operations("alltoallv"))), std::vector<Rank>{0});
}

TEST(Clock, ErrorIsThatOfTheTwoWorstHostsOrTheViolation) {
    ProfileBuilder job(8);
    const auto quality = [&] { return clock_quality(job.profile, map_hosts(job.profile)); };
    job.profile.ranks[0].alignment = Alignment::wall_clock;
    EXPECT_EQ(quality().name(), "one-host");

    job.place_in_blocks(2);
    EXPECT_EQ(quality().name(), "unaligned");
    job.profile.ranks[0].alignment = Alignment::offset;
    EXPECT_EQ(quality().name(), "offset");
    job.profile.ranks[0] = RankInfo{};
    EXPECT_EQ(quality().name(), "offset-and-drift");

    job.profile.ranks[2].clock_error_ns = 30;
    job.profile.ranks[4].clock_error_ns = job.profile.ranks[5].clock_error_ns = 500;
    job.profile.ranks[7].clock_error_ns = 40;
    EXPECT_EQ(quality().error_ns, 540);
    job.profile.clock_violation_ns = 900;
    EXPECT_EQ(quality().error_ns, 900);
}

std::vector<Rank> crowded_ranks(const std::vector<std::string>& cores) {
    ProfileBuilder job(static_cast<std::uint32_t>(cores.size()));
    for (std::size_t rank = 0; rank < cores.size(); ++rank) job.profile.ranks[rank].cores = cores[rank];
    const std::vector<CrowdedCores> crowded = find_crowded_cores(job.profile, map_hosts(job.profile));
    return crowded.empty() ? std::vector<Rank>{} : crowded[0].ranks;
}

TEST(Cores, AreCrowdedOnlyWhenFewerThanTheirRanks) {
    EXPECT_EQ(crowded_ranks({"0-1", "0-1", "0-1"}), (std::vector<Rank>{0, 1, 2}));
    EXPECT_EQ(crowded_ranks({"0-1", "0", "1"}), (std::vector<Rank>{0, 1, 2}));
    EXPECT_EQ(crowded_ranks({"3", "8-63", "3"}), (std::vector<Rank>{0, 2}));
    EXPECT_TRUE(crowded_ranks({"0-1,8", "0-1,8", "0-1,8"}).empty());
    EXPECT_TRUE(crowded_ranks({"", "", "x", "x", "3-1", "3-1", "0-", "0-"}).empty());
}

}  // namespace
}  // namespace a2ascope
