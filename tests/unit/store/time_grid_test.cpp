#include "store/time_grid.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "model/error.hpp"

namespace a2ascope {
namespace {

TEST(TimeGrid, KeepsEveryTimeWithinItsPrecision) {
    std::mt19937_64 random(1);
    for (const std::uint32_t ppm : {100U, 10'000U, 100'000U}) {
        const TimeGrid grid(ppm);
        for (std::uint64_t step = 0; step < 40'000; ++step) {
            const std::uint64_t time = step < 20'000 ? step : random() >> (11 + random() % 50);
            const long double error = std::fabs(static_cast<long double>(grid.value(grid.code(time))) - time);
            ASSERT_LE(error * 1e6L, static_cast<long double>(time) * ppm) << time << " at " << ppm;
        }
    }
}

TEST(TimeGrid, SpendsAboutTwoPercentOnEachCode) {
    const TimeGrid grid(10'000);
    const auto codes = static_cast<double>(grid.code(1'000'000'000) - grid.code(1'000'000));
    EXPECT_NEAR(codes, std::log(1000) / std::log(1.01 / 0.99), 1.5);
}

TEST(TimeGrid, KeepsAMissingTimeMissing) {
    for (const std::uint32_t ppm : {0U, 10'000U}) EXPECT_EQ(TimeGrid(ppm).value(TimeGrid(ppm).code(no_time)), no_time);
}

TEST(Precision, IsReadAsPeopleTypeIt) {
    EXPECT_EQ(parse_precision("1%"), 10'000U);
    EXPECT_EQ(parse_precision(" 0.1 %"), 1'000U);
    EXPECT_EQ(parse_precision("Exact"), 0U);
    for (const char* bad : {"", "%", "1", "0.01", "50%", "-1%", "nan%", "1%x"})
        EXPECT_THROW(parse_precision(bad), Error) << bad;
}

}  // namespace
}  // namespace a2ascope
