#include "check/grace.hpp"

#include <gtest/gtest.h>

namespace a2ascope::check {
namespace {

TEST(Grace, RecoversAfterTimelyChecks) {
    Grace grace;
    for (int hold = 0; hold < 30; ++hold) grace.note_in_vain();
    EXPECT_EQ(grace.ns(), 1'000'000U);
    for (int check = 0; check < 50; ++check) grace.note_timely(1);
    EXPECT_EQ(grace.ns(), 2'000'000'000U);
}

TEST(Grace, AMixOfVainAndTimelyHoldsStopsStalling) {
    for (const std::uint64_t timely : {1U, 4U, 100U}) {
        Grace grace;
        for (int step = 0; step < 100; ++step) {
            grace.note_timely(timely);
            grace.note_in_vain();
        }
        EXPECT_EQ(grace.ns(), 1'000'000U);
    }
}

}  // namespace
}  // namespace a2ascope::check
