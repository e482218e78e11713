#include <gmock/gmock.h>

#include <random>

#include "analysis/random_calls.hpp"
#include "compared_runs.hpp"

namespace a2ascope {
namespace {

/// Each site is known by its bytes, which are 0 in a run that lacks it.
struct BytesAtSite {
    std::uint64_t bytes;
    Stack stack;
};

std::vector<std::pair<std::uint64_t, std::uint64_t>> matched_bytes(
    const std::array<std::vector<BytesAtSite>, 2>& sites) {
    std::array runs{TimedRun(1), TimedRun(1)};
    for (std::size_t run = 0; run < 2; ++run) {
        for (const BytesAtSite& site : sites[run]) runs[run].add({.bytes = {{site.bytes}}, .stacks = {site.stack}});
    }
    const ComparedRuns compared(runs[0], runs[1]);
    std::vector<std::pair<std::uint64_t, std::uint64_t>> pairs;
    pairs.reserve(compared.comparison.sites.top.size());
    for (const Compared& site : compared.comparison.sites.top) {
        pairs.emplace_back(site.value(0, Metric::bytes), site.value(1, Metric::bytes));
    }
    return pairs;
}

Stack in_solve(std::uint32_t line, const std::string& caller = "main", const std::string& folder = "/src") {
    return {frame_at("solve", folder + "/app.c", line), frame_at(caller, folder + "/main.c", 5)};
}

using testing::Pair;
using testing::UnorderedElementsAre;

TEST(SiteMatching, FollowsCodeThatMovedOntoAnotherSitesLine) {
    EXPECT_THAT(matched_bytes({{{{1, in_solve(10)}, {2, in_solve(11)}},
                                {{4, in_solve(12, "main", "/new")}, {3, in_solve(11, "main", "/new")}}}}),
                UnorderedElementsAre(Pair(1, 3), Pair(2, 4)));
}

TEST(SiteMatching, GoesByWorkAndThenLinesWhenASiteIsAdded) {
    EXPECT_THAT(matched_bytes({{{{1, in_solve(10)}, {2, in_solve(30)}},
                                {{7, in_solve(10)}, {1, in_solve(20)}, {5, in_solve(30)}}}}),
                UnorderedElementsAre(Pair(1, 1), Pair(2, 5), Pair(0, 7)));
}

TEST(SiteMatching, NeedsTheSameWorkWhenCallersDiffer) {
    EXPECT_THAT(matched_bytes({{{{1, in_solve(10, "old")}, {2, in_solve(10, "removed")}},
                                {{1, in_solve(10, "renamed")}, {3, in_solve(10, "added")}}}}),
                UnorderedElementsAre(Pair(1, 1), Pair(2, 0), Pair(0, 3)));
}

TEST(SiteMatching, GoesByOrderOfAddressesWithoutSymbols) {
    const auto at = [](std::uint64_t offset) { return Stack{frame_at("", "", 0, offset)}; };
    EXPECT_THAT(matched_bytes({{{{1, at(0x10)}, {2, at(0x20)}}, {{4, at(0x30)}, {3, at(0x20)}}}}),
                UnorderedElementsAre(Pair(1, 3), Pair(2, 4)));
}

TEST(Comparison, PatternsMatchByRanksAndBytesWhateverTheirNumbers) {
    TimedRun a(3);
    a.add({.ranks = {0, 1}, .bytes = {{0, 1}, {2, 0}}, .calls = 9});
    a.add({.ranks = {0, 1}, .bytes = filled(2, 5), .calls = 2});
    TimedRun b(3);
    b.add({.operation = {Collective::alltoall}, .ranks = {0, 1}, .bytes = filled(2, 5), .calls = 9});
    b.add({.ranks = {0, 2}, .bytes = {{0, 1}, {2, 0}}, .calls = 2});
    const ComparedRuns compared(a, b);
    EXPECT_THAT(match_patterns(compared.a, compared.b), UnorderedElementsAre(Match{1, 0}, Match{2, 1}, Match{0, 2}));
}

TEST(Comparison, OffNodeBytesEqualACountCellByCell) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t ranks = pick(1, 9);
        TimedRun run(ranks);
        for (RankInfo& rank : run.profile.ranks) rank.host = std::to_string(pick(0, 2));
        const std::vector<CallsToAdd> all = random_calls(ranks);
        for (const CallsToAdd& calls : all) run.add(calls);
        const Dense sum = dense_sum(ranks, all);
        std::uint64_t expected = 0;
        for (Rank from = 0; from < ranks; ++from) {
            for (Rank to = 0; to < ranks; ++to) {
                if (run.profile.ranks[from].host != run.profile.ranks[to].host) expected += sum[from][to];
            }
        }
        RC_ASSERT(ComparedRuns(run, run).comparison.total.value(0, Metric::off_node_bytes) == expected);
    }));
}

Trend trend_of_time(const std::vector<std::uint64_t>& before_ns, const std::vector<std::uint64_t>& after_ns) {
    TimedRun a(2);
    a.add_calls({.bytes = filled(2, 1)}, before_ns);
    TimedRun b(2);
    b.add_calls({.bytes = filled(2, 1)}, after_ns);
    return ComparedRuns(a, b).comparison.total.trend(Metric::time);
}

TEST(Comparison, OnlyAClearChangeOfTimeCounts) {
    EXPECT_EQ(trend_of_time(steady(1000), steady(900)), Trend::lower);
    EXPECT_EQ(trend_of_time(steady(1000), steady(1100)), Trend::higher);
    EXPECT_EQ(trend_of_time(steady(1000), steady(970)), Trend::within_noise);
    EXPECT_EQ(trend_of_time({1000}, {600}), Trend::within_noise);
    EXPECT_EQ(trend_of_time({1000}, {100}), Trend::lower);

    std::vector<std::uint64_t> with_a_stall = steady(1000);
    with_a_stall[40] = 500'000;
    EXPECT_EQ(trend_of_time(with_a_stall, steady(1000)), Trend::within_noise);
}

TEST(Comparison, ASmallRealChangeIsListedBeforeLargeNoise) {
    TimedRun a(2);
    a.add_calls({.bytes = filled(2, 1)}, steady(second_ns));
    a.add_calls({.bytes = filled(2, 2)}, steady(2000));
    TimedRun b(2);
    b.add_calls({.bytes = filled(2, 1)}, steady(second_ns + millisecond_ns));
    b.add_calls({.bytes = filled(2, 2)}, steady(1000));
    EXPECT_EQ(ComparedRuns(a, b, 1).comparison.patterns.top.at(0).trend(Metric::time), Trend::lower);
}

TEST(Comparison, RepeatsOfANoisyRunAreSeldomCalledDifferent) {
    std::mt19937 random(1);
    std::lognormal_distribution<double> duration_ns(10, 1);
    const auto run = [&] {
        std::vector<std::uint64_t> durations_ns(30);
        for (std::uint64_t& each : durations_ns) each = static_cast<std::uint64_t>(duration_ns(random));
        return durations_ns;
    };
    int false_alarms = 0;
    for (int repeat = 0; repeat < 200; ++repeat) false_alarms += trend_of_time(run(), run()) != Trend::within_noise;
    EXPECT_LE(false_alarms, 2);
}

TEST(Comparison, WaitingWithinTheClocksErrorIsNoise) {
    for (const auto& [error_ns, trend] : {std::pair{100U, Trend::lower}, std::pair{5000U, Trend::within_noise}}) {
        TimedRun a(2);
        a.add({.bytes = filled(2, 1), .calls = 100, .samples = samples_with_late(2, 0, 4000)});
        a.profile.clock_violation_ns = error_ns;
        for (int call = 0; call < 100; ++call) a.block.add({0}, samples_with_late(2, 0, 4000));
        TimedRun b(2);
        b.add_calls({.bytes = filled(2, 1)}, steady(1000));
        EXPECT_EQ(ComparedRuns(a, b).comparison.total.trend(Metric::waiting), trend);
    }
}

}  // namespace
}  // namespace a2ascope
