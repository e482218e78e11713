#include <gtest/gtest.h>

#include "simulated_ranks.hpp"

namespace a2ascope::check {
namespace {

Wait receive_from(Rank source) {
    return {0, 1, {{source, 0}}, {{false, source, 5, 1}}, false, "MPI_Recv", encode_stack({})};
}

/// Lets the ranks wait for a minute. One that has no wait computes.
void wait_a_minute(SimulatedRanks& job, const std::map<Rank, Wait>& waits) {
    for (std::uint64_t now_ns = 1; now_ns < 60 * SimulatedRanks::timeout_ns; now_ns += 50'000'000) {
        for (const auto& entry : waits) job.ranks[entry.first].watch.attend(1, 1, now_ns, [&] { return entry.second; });
        job.deliver_all();
    }
}

std::size_t deadlocks(const SimulatedRanks& job) {
    return static_cast<std::size_t>(std::ranges::count_if(job.problems, &Problem::stops));
}

TEST(HangWatch, OneRankReportsARingAndNotThoseWhoWaitOnIt) {
    SimulatedRanks job(SimulatedRanks::in_blocks(12, 4));
    std::map<Rank, Wait> waits;
    for (Rank rank = 0; rank < 11; ++rank) waits[rank] = receive_from((rank + 1) % 3);
    wait_a_minute(job, waits);
    ASSERT_EQ(job.problems.size(), 1U);
    EXPECT_EQ(job.problems[0].finding.message,
              "Deadlock: rank 0 waits in MPI_Recv for rank 1; rank 1 waits in MPI_Recv for rank 2; "
              "rank 2 waits in MPI_Recv for rank 0");
}

TEST(HangWatch, AMessageOnItsWayIsNoDeadlock) {
    for (const std::int32_t tag : {5, 6}) {
        SimulatedRanks job({0, 0});
        std::map<Rank, Wait> waits{{0, receive_from(1)}, {1, receive_from(0)}};
        waits[0].transfers.push_back({true, 1, tag, 1});
        wait_a_minute(job, waits);
        EXPECT_EQ(deadlocks(job), tag == 5 ? 0U : 1U);
    }
}

TEST(HangWatch, AWildcardIsStuckOnlyIfEveryRankIs) {
    for (const bool is_third_stuck : {false, true}) {
        SimulatedRanks job({0, 0, 0});
        std::map<Rank, Wait> waits{{0, receive_from(any_rank)}, {1, receive_from(0)}};
        if (is_third_stuck) waits[2] = receive_from(1);
        wait_a_minute(job, waits);
        EXPECT_EQ(deadlocks(job), is_third_stuck ? 1U : 0U);
    }
}

TEST(HangWatch, AnotherThreadMakesItAWarning) {
    SimulatedRanks job({0, 0});
    std::map<Rank, Wait> waits{{0, receive_from(1)}, {1, receive_from(0)}};
    waits[1].has_other_threads = true;
    wait_a_minute(job, waits);
    ASSERT_EQ(job.problems.size(), 1U);
    EXPECT_EQ(job.problems[0].finding.kind, FindingKind::slow_rank);
}

TEST(HangWatch, ARankThatOnlyPassesRecordsOnIsNotBlamed) {
    SimulatedRanks job({0, 0, 0});
    job.start(0, {});
    Wait in_barrier = receive_from(0);
    in_barrier.any_of = {{0, job.start(1, {})}};
    wait_a_minute(job, {{0, receive_from(1)}, {1, in_barrier}});
    EXPECT_EQ(deadlocks(job), 0U);
    ASSERT_FALSE(job.problems.empty());
    EXPECT_TRUE(job.problems[0].finding.message.ends_with("rank 2 is busy elsewhere"));
}

TEST(HangWatch, OnlyTheRankThatIsMissingFromACollectiveIsCalledSlow) {
    constexpr std::uint32_t size = 12;
    for (Rank slow = 0; slow < size; ++slow) {
        SimulatedRanks job(SimulatedRanks::in_blocks(size, 4));
        std::map<Rank, Wait> waits;
        std::uint64_t round = 0;
        for (Rank rank = 0; rank < size; ++rank) {
            if (rank != slow) round = job.start(rank, {});
        }
        job.deliver_all();
        for (Rank rank = 0; rank < size; ++rank) {
            if (rank == slow) continue;
            const Need need{job.ranks[rank].rounds.find(round)->awaited(), round};
            waits[rank] = {0, 1, {need}, {}, false, "MPI_Barrier", encode_stack({})};
        }
        wait_a_minute(job, waits);
        ASSERT_FALSE(job.problems.empty());
        for (const Problem& problem : job.problems) {
            EXPECT_TRUE(problem.finding.message.ends_with("rank " + std::to_string(slow) + " is busy elsewhere"));
        }
    }
}

}  // namespace
}  // namespace a2ascope::check
