#include "measure/replay.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <map>
#include <set>

#include "measure/exchanges.hpp"

namespace a2ascope {
namespace {

TEST(Replay, CallsEachPatternAsOftenAsItsWeightAndNoRankTwiceAtOnce) {
    EXPECT_TRUE(rc::check([] {
        ProfileBuilder job(6);
        std::map<std::pair<std::vector<Rank>, Dense>, std::uint64_t> recorded;
        for (int kind = *rc::gen::inRange(1, 12); kind > 0; --kind) {
            const auto members = *rc::gen::nonEmpty(rc::gen::container<std::vector<Rank>>(2, rc::gen::inRange(0U, 6U)));
            const std::set<Rank> distinct(members.begin(), members.end());
            const std::vector<Rank> ranks(distinct.begin(), distinct.end());
            const Dense bytes = filled(ranks.size(), *rc::gen::inRange(1U, 4U));
            const std::uint64_t calls = *rc::gen::inRange(1U, 50U);
            job.add({.ranks = ranks, .bytes = bytes, .calls = calls});
            recorded[{ranks, bytes}] += calls;
        }
        decltype(recorded) replayed;
        for (const Step& step : plan_replay(job.profile, {}, 1).steps) {
            std::set<Rank> busy;
            for (const auto& exchange : step.exchanges) {
                for (const Rank rank : exchange->ranks) RC_ASSERT(busy.insert(rank).second);
                replayed[{exchange->ranks, dense_of(exchange->rows)}] += step.calls;
            }
        }
        RC_ASSERT(replayed == recorded);
    }));
}

TEST(Replay, PutsSeparateCommunicatorsSideBySide) {
    ProfileBuilder job(4);
    job.add({.ranks = {0, 2}, .bytes = filled(2, 8), .calls = 10});
    job.add({.operation = {Collective::alltoall}, .ranks = {1, 3}, .bytes = filled(2, 8), .calls = 6});
    const std::vector<Step> steps = plan_replay(job.profile, {}, 1).steps;
    ASSERT_EQ(steps.size(), 2U);
    EXPECT_EQ(std::pair(steps[0].name, steps[0].calls), std::pair(std::string("patterns 1-2"), 6UL));
    EXPECT_EQ(std::pair(steps[1].name, steps[1].calls), std::pair(std::string("pattern 1"), 4UL));
    EXPECT_EQ(steps[0].exchanges[0]->method, Method::alltoallv);
    EXPECT_EQ(steps[0].exchanges[1]->method, Method::alltoall);
}

TEST(Replay, ScalesWithoutLosingABlockOrAPattern) {
    ProfileBuilder job(2);
    job.add({.bytes = {{0, 1260}, {3, 0}}, .calls = 361});
    job.add({.bytes = filled(2, 100), .calls = 2});
    const std::vector<Step> steps = plan_replay(job.profile, {.call_factor = 0.1}, 0.01).steps;
    EXPECT_EQ(dense_of(steps.at(0).exchanges[0]->rows), (Dense{{0, 13}, {1, 0}}));
    EXPECT_EQ(steps.at(0).calls, 36U);
    EXPECT_EQ(steps.at(1).calls, 1U);
}

TEST(Replay, KeepsThePatternsWithTheMostBytesAndCountsTheRest) {
    ProfileBuilder job(1);
    job.add({.bytes = {{1}}, .calls = 50});
    job.add({.bytes = {{100}}, .calls = 2});
    job.add({.operation = {Collective::barrier}, .calls = 9});
    const Replay replay = plan_replay(job.profile, {.max_patterns = 1}, 1);
    ASSERT_EQ(replay.steps.size(), 1U);
    EXPECT_EQ(replay.steps[0].name, "pattern 2");
    EXPECT_THAT(replay.coverage.replayed, testing::FieldsAre(1, 2, 200));
    EXPECT_THAT(replay.coverage.recorded, testing::FieldsAre(2, 52, 250));
    EXPECT_EQ(replay.coverage.other_calls, 9U);
}

TEST(Replay, SendsPointToPointTotalsInAsManyRoundsAsTheHeavyPairsHadMessages) {
    ProfileBuilder job(3);
    job.profile.point_to_point[0] = {job.row({0, 80'000, 4}), job.row({0, 100, 1})};
    job.profile.point_to_point[2] = {job.row({0, 5000}), job.row({0, 5000})};
    const Step step = plan_replay(job.profile, {}, 1).steps.at(0);
    EXPECT_EQ(step.calls, 100U);
    EXPECT_EQ(dense_of(step.exchanges[0]->rows), (Dense{{0, 800, 0}, {0, 0, 0}, {0, 50, 0}}));
    EXPECT_THAT(error_of([&] { plan_replay(job.profile, {.point_to_point = false}, 1); }),
                testing::HasSubstr("nothing to replay"));
}

}  // namespace
}  // namespace a2ascope
