#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "schedule/pattern_cost.hpp"

namespace a2ascope {
namespace {

/// A byte takes 1 ns on a link and 0.5 ns to copy.
constexpr Machine round_machine{1000, 100, 10, 1e9, 2e9};

double uniform_ns(const char* algorithm, NodeLayout layout, double bytes, Sizes sizes = Sizes::known_to_all) {
    return uniform_workload(parse_algorithm(algorithm), layout, sizes).predict(round_machine, bytes).total_ns();
}

template <class BytesOf>
PatternCost pattern_of(NodeLayout layout, BytesOf&& bytes_of) {
    std::vector<std::string> texts;
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t origin = 0; origin < layout.ranks; ++origin) {
        RowBuilder builder;
        for (std::uint32_t to = 0; to < layout.ranks; ++to) builder.append(bytes_of(origin, to));
        texts.emplace_back(builder.finish());
        nodes.push_back(7 * (origin / layout.ranks_per_node));
    }
    return {std::vector<Row>(texts.begin(), texts.end()), nodes};
}

TEST(CostModel, AddsLatencyOverheadTransferAndCopies) {
    EXPECT_DOUBLE_EQ(uniform_ns("spread-out", {8, 1}, 100), 1000 + 7 * 10 + 700);
    EXPECT_DOUBLE_EQ(uniform_ns("pairwise", {8, 1}, 100), 7 * (1000 + 10 + 100));
    EXPECT_DOUBLE_EQ(uniform_ns("bruck", {8, 1}, 100), 3 * (1000 + 10 + 400 + 2 * 200));
    // The last step delivers all its blocks, and so sends no sizes.
    EXPECT_DOUBLE_EQ(uniform_ns("bruck", {8, 1}, 100, Sizes::sent_ahead), 3 * 1810 + 2 * 4 * 4);
    EXPECT_DOUBLE_EQ(uniform_ns("bruck", {1, 1}, 100), 0);
}

TEST(CostModel, SharesALinkAmongTheRanksOfANode) {
    EXPECT_DOUBLE_EQ(uniform_ns("spread-out", {8, 4}, 100), 1000 + 70 + 16 * 100);
    EXPECT_DOUBLE_EQ(uniform_ns("spread-out", {8, 8}, 100), 100 + 70 + 350);
    EXPECT_DOUBLE_EQ(uniform_ns("shared", {8, 4}, 100), 2 * (100 + 350) + 200 + 1000 + 10 + 16 * 100);
    EXPECT_DOUBLE_EQ(uniform_ns("shared", {8, 8}, 100), 2 * (100 + 350));
}

TEST(PatternCost, OfEqualBlocksIsWhatTheFormulaGives) {
    EXPECT_TRUE(rc::check([] {
        const NodeLayout layout{*rc::gen::resize(100, rc::gen::inRange(1U, 34U)), *rc::gen::element(1U, 2U, 4U, 16U)};
        const Sizes sizes = *rc::gen::element(Sizes::known_to_all, Sizes::sent_ahead);
        const PatternCost cost = pattern_of(layout, [](auto, auto) { return 64U; });
        for (const char* name : {"spread-out", "pairwise", "bruck", "radix:3", "radix:5", "sparse", "shared"}) {
            const double followed_ns = cost.workload(parse_algorithm(name), sizes).predict(round_machine).total_ns();
            RC_ASSERT(std::abs(followed_ns - uniform_ns(name, layout, 64, sizes)) < 1e-6);
        }
    }));
}

TEST(PatternCost, FollowsEachBlockAndSkipsEmptyOnes) {
    // One block goes 7 ahead, which takes Bruck three hops.
    const PatternCost cost = pattern_of({8, 1}, [](auto from, auto to) { return from == 2 && to == 1 ? 500U : 0U; });
    const auto time_ns = [&](const char* name) {
        return cost.workload(parse_algorithm(name), Sizes::known_to_all).predict(round_machine).total_ns();
    };
    EXPECT_DOUBLE_EQ(time_ns("sparse"), 1000 + 10 + 500);
    EXPECT_DOUBLE_EQ(time_ns("spread-out"), 1000 + 70 + 500);
    EXPECT_DOUBLE_EQ(time_ns("bruck"), 3 * (1000 + 10 + 500 + 250));
}

TEST(PatternCost, WaitsForTheBusiestReceiver) {
    const PatternCost cost = pattern_of({5, 1}, [](auto, auto to) { return to == 0 ? 100U : 0U; });
    EXPECT_DOUBLE_EQ(cost.workload(parse_algorithm("sparse"), Sizes::sent_ahead).predict(round_machine).total_ns(),
                     1000 + 4 * 10 + 400);
}

}  // namespace
}  // namespace a2ascope
