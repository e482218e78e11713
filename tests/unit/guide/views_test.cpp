#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <sstream>

#include "guide/cost_views.hpp"
#include "guide/lesson_view.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

template <class Write>
nlohmann::json view_of(Write&& write) {
    std::ostringstream text;
    JsonWriter json(text);
    json.object([&] { write(json); });
    return nlohmann::json::parse(text.str());
}

Lesson lesson_of(const char* name, std::uint32_t ranks, Sizes sizes = Sizes::known_to_all) {
    return {Schedule(parse_algorithm(name), ranks), sizes};
}

nlohmann::json forecast_of(const Profile& profile) {
    const Summary summary(profile);
    return view_of([&](JsonWriter& json) { PatternForecast(summary, summary.patterns[0]).write(json, {}); });
}

std::string winner_in(const nlohmann::json& forecast) {
    for (const auto& entrant : forecast["entrants"]) {
        if (entrant["wins"] == true) return entrant["algorithm"];
    }
    return "none";
}

TEST(Lesson, KnowsItsMemoryAndWhetherItWorksInPlace) {
    EXPECT_EQ(lesson_of("bruck", 8).extra_blocks(), 4 + 2 * 4);  // Slots 3, 5, 6 and 7 wait.
    EXPECT_EQ(lesson_of("spread-out", 8).extra_blocks(), 0);
    EXPECT_TRUE(lesson_of("pairwise", 8).works_in_place());
    EXPECT_TRUE(lesson_of("bruck", 8).works_in_place());
    EXPECT_FALSE(lesson_of("pairwise", 5).works_in_place());
    EXPECT_FALSE(lesson_of("bruck", 5).works_in_place());
    EXPECT_FALSE(lesson_of("spread-out", 8).works_in_place());
}

TEST(LessonView, CountsEachUnevenBlockOnceForEachHop) {
    const auto view =
        view_of([](JsonWriter& json) { write_lesson_view(json, lesson_of("bruck", 7, Sizes::sent_ahead)); });
    int expected = 0;
    for (unsigned from = 0; from < 7; ++from) {
        for (unsigned to = 0; to < 7; ++to)
            expected += std::popcount((to + 7 - from) % 7) * view["block_bytes"][from][to].get<int>();
    }
    int sent = 0;
    for (const auto& step : view["schedule"]) {
        for (const int bytes : step["bytes"]) sent += bytes;
    }
    EXPECT_GT(sent, 0);
    EXPECT_EQ(sent, expected);
    EXPECT_EQ(view["messages"], 7 * 3);
}

TEST(CostCurves, GoFromFewStepsToLittleDataAsBlocksGrow) {
    const Machine machine{.latency_ns = 100};
    const auto view = view_of([&](JsonWriter& json) { CostCurves(1, Sizes::known_to_all).write(json, machine); });
    const auto& largest = view["by_ranks"].back();
    EXPECT_EQ(largest["ranks"], 16384);
    EXPECT_EQ(largest["winners"].front(), "radix");
    EXPECT_EQ(largest["winners"].back(), "spread-out");
    EXPECT_LT(largest["best_radix"].front(), largest["best_radix"][8]);
    EXPECT_EQ(view["by_ranks"][0]["sentence"], "On 2 ranks, spread-out is fastest at every size.");
}

TEST(PatternForecast, FavoursSparseForARingAndSharedForSmallBlocksOnFullNodes) {
    ProfileBuilder ring(128);
    ring.place_in_blocks(1);
    Dense bytes = filled(128, 0);
    for (std::size_t rank = 0; rank < 128; ++rank) bytes[rank][(rank + 3) % 128] = 4096;
    ring.add({.bytes = bytes});
    EXPECT_EQ(winner_in(forecast_of(ring.profile)), "sparse");

    ProfileBuilder full(128);
    full.place_in_blocks(32);
    full.add({.bytes = filled(128, 8)});
    EXPECT_EQ(winner_in(forecast_of(full.profile)), "shared");
}

TEST(PatternForecast, PricesManyEqualBlocksByFormulaAndDeclinesManyUnevenOnes) {
    std::vector<std::uint64_t> row(4096, 1 << 20);
    ProfileBuilder equal(4096);
    equal.place_in_blocks(1);
    equal.add_equal_rows(row);
    EXPECT_EQ(winner_in(forecast_of(equal.profile)), "spread-out");

    row[5] = 1;
    ProfileBuilder uneven(4096);
    uneven.add_equal_rows(row);
    EXPECT_THAT(forecast_of(uneven.profile)["failure"].get<std::string>(), testing::HasSubstr("4,194,304"));
}

}  // namespace
}  // namespace a2ascope
