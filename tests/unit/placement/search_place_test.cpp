#include <gtest/gtest.h>

#include "placement/search_reference.hpp"

namespace a2ascope::reference {
namespace {

struct Flow {
    Rank a;
    Rank b;
    std::uint64_t bytes;
};

Dense both_ways(std::size_t size, const std::vector<Flow>& flows) {
    Dense bytes = filled(size, 0);
    for (const Flow& flow : flows) bytes[flow.a][flow.b] = bytes[flow.b][flow.a] = flow.bytes;
    return bytes;
}

/// A sanitizer's build is a hundred times slower, so cases of more than a few ranks get a small share of the effort.
Layout place(const Profile& profile, const std::vector<Node>& nodes, const Layout& start,
             PlacementOptions options = {}) {
    const double ranks = profile.run.rank_count;
    options.effort = std::min(1.0, std::pow(6 / ranks, 2.5));
    return place_ranks(profile, {}, nodes, start, options).layout;
}

std::size_t ranks_moved(const Layout& start, const Layout& result) {
    std::size_t moved = 0;
    for (Rank rank = 0; rank < start.node_of_rank.size(); ++rank) {
        moved += start.node_of_rank[rank] != result.node_of_rank[rank] ? 1U : 0U;
    }
    return moved;
}

bool is_unchanged(const Layout& start, const Layout& result) {
    return start.node_of_rank == result.node_of_rank && start.slot_of_rank == result.slot_of_rank;
}

Objective random_objective() {
    return static_cast<Objective>(pick(0, 2));
}

TEST(PlaceRanks, FindsWhatExhaustiveSearchFinds) {
    EXPECT_TRUE(holds_in(20, [] {
        const std::uint32_t size = pick(4, 6);
        std::vector<CallsToAdd> calls(pick(1, 2));
        for (CallsToAdd& call : calls) call.bytes = random_matrix(size);
        const std::vector<Node> nodes = nodes_of({pick(2, 3), pick(2, 4), 2});
        const Objective objective = random_objective();
        const Layout result =
            place_ranks(profile_of(size, calls), {}, nodes, random_layout(nodes, size), {objective}).layout;
        RC_ASSERT(cost(calls, nodes, result).measures(objective) == optimum(calls, nodes, size, objective));
    }));
}

TEST(PlaceRanks, FitsRepeatsAndIsNeverWorse) {
    EXPECT_TRUE(holds_in(25, [] {
        const std::uint32_t size = pick(1, 14);
        const std::vector<CallsToAdd> calls = random_calls(size);
        const Profile profile = profile_of(size, calls);
        const std::vector<Node> nodes = random_nodes(size);
        const Layout start = random_layout(nodes, size);
        const PlacementOptions options{.objective = random_objective(), .effort = 0.01};
        const auto [start_cost, result, result_cost] = place_ranks(profile, {}, nodes, start, options);
        const auto figures = [](const LayoutCost& of) {
            return std::array{of.bottleneck_bytes, of.off_node_bytes, of.cross_socket_bytes, of.loads[0].total_bytes()};
        };
        RC_ASSERT(figures(start_cost) == figures(cost_of(profile, {}, nodes, start)));
        RC_ASSERT(figures(result_cost) == figures(cost_of(profile, {}, nodes, result)));
        RC_ASSERT(fits(result, nodes));
        RC_ASSERT(is_unchanged(result, place_ranks(profile, {}, nodes, start, options).layout));

        const Cost before = cost(calls, nodes, start);
        const Cost after = cost(calls, nodes, result);
        RC_ASSERT(is_unchanged(start, result) ||
                  std::pair(after.measures(options.objective), after.cross_socket) <
                      std::pair(before.measures(options.objective), before.cross_socket));
        RC_ASSERT(options.objective == Objective::balance || after.side_by_side <= before.side_by_side);
    }));
}

TEST(PlaceRanks, SpreadsBusyRanksRatherThanCutLeast) {
    // Two nodes of four exchange everything and two are idle. The least cut halves their load; spreading leaves 3/8.
    Dense bytes = filled(16, 0);
    for (Rank a = 0; a < 4; ++a) {
        for (Rank b = 4; b < 8; ++b) bytes[a][b] = bytes[b][a] = 1;
    }
    const std::vector<Node> nodes = nodes_of({4, 4, 4, 4});
    const Layout result = place(profile_of(16, {{.bytes = bytes}}), nodes, block_layout(nodes, 16));
    EXPECT_EQ(cost({{.bytes = bytes}}, nodes, result).bottleneck, 6U);
}

TEST(PlaceRanks, FindsTheSquaresOfAShuffledGrid) {
    const auto rank_at = [](Rank x, Rank y) { return (x + 8 * y) * 27 % 64; };
    std::vector<Flow> flows;
    for (Rank line = 0; line < 8; ++line) {
        for (Rank step = 0; step < 7; ++step) {
            flows.push_back({rank_at(step, line), rank_at(step + 1, line), 1});
            flows.push_back({rank_at(line, step), rank_at(line, step + 1), 1});
        }
    }
    const std::vector<CallsToAdd> calls{{.bytes = both_ways(64, flows)}};
    const std::vector<Node> nodes = nodes_of({16, 16, 16, 16});
    EXPECT_EQ(cost(calls, nodes, place(profile_of(64, calls), nodes, block_layout(nodes, 64))).bottleneck, 8U);
}

TEST(PlaceRanks, DoesNotRuinAHaloForAnAllToAll) {
    ProfileBuilder job(4);
    job.add({.bytes = both_ways(4, {{0, 2, 10}, {1, 3, 10}})});
    const Dense halo = both_ways(4, {{0, 1, 100}, {2, 3, 100}});
    for (Rank rank = 0; rank < 4; ++rank) job.profile.point_to_point[rank].bytes = job.row(halo[rank]);
    const std::vector<Node> nodes = nodes_of({2, 2});
    const Layout start = block_layout(nodes, 4);
    EXPECT_TRUE(is_unchanged(start, place(job.profile, nodes, start)));

    const Numbers without_halo =
        place_ranks(job.profile, {.point_to_point = false}, nodes, start, {}).layout.node_of_rank;
    EXPECT_EQ(without_halo[0], without_halo[2]);
}

TEST(PlaceRanks, DoesNotRuinAReductionForAnAllToAll) {
    ProfileBuilder job(4);
    job.add({.bytes = both_ways(4, {{0, 2, 10}, {1, 3, 10}})});
    job.add({.operation = {Collective::allreduce}, .send_buffers = {100, 100, 100, 100}});
    const std::vector<Node> nodes = nodes_of({2, 2});
    EXPECT_TRUE(is_unchanged(block_layout(nodes, 4), place(job.profile, nodes, block_layout(nodes, 4))));
}

TEST(PlaceRanks, DoesNotScatterCommunicatorsThatRunSideBySide) {
    // Scattered, each call's busiest node would carry 3 and not 4, but every node 6 in all and not 4.
    const std::vector<CallsToAdd> calls{{.ranks = {0, 1, 2, 3}, .bytes = filled(4, 1)},
                                        {.ranks = {4, 5, 6, 7}, .bytes = filled(4, 1)}};
    const std::vector<Node> nodes = nodes_of({2, 2, 2, 2});
    const Layout block = block_layout(nodes, 8);
    EXPECT_TRUE(is_unchanged(block, place(profile_of(8, calls), nodes, block)));

    const Layout scattered = layout_of({0, 1, 2, 3, 0, 1, 2, 3});
    const Layout gathered = place(profile_of(8, calls), nodes, scattered, {Objective::side_by_side});
    EXPECT_EQ(cost(calls, nodes, gathered).side_by_side, 4U);
}

TEST(PlaceRanks, EvensTotalsByMovingWholeGroups) {
    std::vector<CallsToAdd> calls{{.bytes = filled(16, 0)}};
    for (Rank a = 0; a < 16; ++a) {
        for (Rank b = a / 4 * 4; b < a / 4 * 4 + 4; ++b) calls[0].bytes[a][b] = a < 8 ? 9 : 1;
    }
    const std::vector<Node> nodes = nodes_of({8, 8});
    const Cost after = cost(calls, nodes, place(profile_of(16, calls), nodes, block_layout(nodes, 16)));
    EXPECT_EQ(after.bottleneck, 0U);
    EXPECT_EQ(after.totals[0], after.totals[1]);
}

TEST(PlaceRanks, GivesUpAtMostATwoThousandthForEvenTotals) {
    // Parting 0 from 1 evens the totals, and costs what they send each other on top of a uniform 4 x 100,000.
    const auto parts_them = [](std::uint64_t bytes, Objective objective) {
        Dense first = filled(4, 100'000);
        first[0][0] = first[1][1] = 500'000;
        const Profile profile = profile_of(4, {{.bytes = first}, {.bytes = both_ways(4, {{0, 1, bytes}})}});
        const Numbers result = place(profile, nodes_of({2, 2}), layout_of({0, 1, 0, 1}), {objective}).node_of_rank;
        return result[0] != result[1];
    };
    EXPECT_TRUE(parts_them(190, Objective::bottleneck));
    EXPECT_FALSE(parts_them(210, Objective::bottleneck));
    EXPECT_TRUE(parts_them(50'000, Objective::balance));
}

TEST(PlaceRanks, MovesOnlyTheRanksThatMatter) {
    const Profile profile = profile_of(12, {{.bytes = both_ways(12, {{0, 1, 5}, {4, 5, 5}, {7, 11, 5}})}});
    const std::vector<Node> nodes = nodes_of({4, 4, 4});
    const Layout start = block_layout(nodes, 12);
    const Layout result = place(profile, nodes, start);
    EXPECT_EQ(cost_of(profile, {}, nodes, result).bottleneck_bytes, 0U);
    EXPECT_EQ(ranks_moved(start, result), 2U);
}

TEST(PlaceRanks, UsesALargerNodeThatIsEmpty) {
    const std::vector<Node> nodes = nodes_of({3, 3, 0, 1, 1, 1, 2, 2, 2, 2, 6, 1});
    const Layout result = place(profile_of(6, {{.bytes = filled(6, 1)}}), nodes, block_layout(nodes, 6));
    EXPECT_EQ(result.node_of_rank, Numbers(6, 10));
}

TEST(PlaceRanks, KeepsHeavyPartnersOnOneSocket) {
    const std::vector<CallsToAdd> calls{
        {.bytes = both_ways(6, {{0, 3, 50}, {3, 5, 50}, {1, 4, 50}, {2, 4, 50}, {0, 1, 1}})}};
    const std::vector<Node> nodes{{"n", {8, 8}}};
    const Layout result = place(profile_of(6, calls), nodes, {Numbers(6, 0), {0, 1, 2, 8, 9, 10}});
    EXPECT_EQ(cost(calls, nodes, result).cross_socket, 2U) << "three ranks stay on each socket";
}

TEST(PlaceRanks, DoesNotSearchWhereNothingCanChange) {
    const auto searches = [](const Profile& profile, const std::vector<Node>& nodes) {
        double furthest = 0;
        const Layout start = block_layout(nodes, profile.run.rank_count);
        const auto note = [&](double share) { furthest = share < 1 ? share : furthest; };
        EXPECT_TRUE(is_unchanged(start, place_ranks(profile, {}, nodes, start, {.on_progress = note}).layout));
        return furthest > 0.02;
    };
    const Profile ring = profile_of(3, {{.bytes = {{0, 1, 0}, {0, 0, 2}, {3, 0, 0}}}});
    EXPECT_FALSE(searches(ring, nodes_of({3})));
    EXPECT_FALSE(searches(ring, nodes_of({1, 1, 1})));
    EXPECT_FALSE(searches(profile_of(40, {}), nodes_of({20, 20})));
    EXPECT_FALSE(searches(profile_of(40, {{.bytes = filled(40, 8)}}), nodes_of({10, 30})));
}

TEST(PlaceRanks, ReportsRisingProgressUpToOne) {
    const Profile profile = profile_of(4, {{.bytes = both_ways(4, {{0, 2, 10}, {1, 3, 10}, {0, 1, 1}})}});
    for (const double seconds : {-1.0, 0.0, 0.02}) {
        std::vector<double> shares;
        PlacementOptions options{.on_progress = [&](double share) { shares.push_back(share); }};
        if (seconds >= 0) options.budget.emplace(seconds);
        EXPECT_TRUE(fits(place(profile, nodes_of({2, 2}), layout_of({0, 0, 1, 1}), options), nodes_of({2, 2})));
        EXPECT_TRUE(std::ranges::is_sorted(shares));
        EXPECT_EQ(shares.back(), 1);
        EXPECT_TRUE(options.budget || shares.size() > 10);
    }
}

TEST(PlaceRanks, RefusesAStartThatOverfills) {
    EXPECT_THROW(place(profile_of(2, {}), nodes_of({1, 1}), layout_of({0, 0})), Error);
}

}  // namespace
}  // namespace a2ascope::reference
