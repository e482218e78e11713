#include <gtest/gtest.h>

#include "placement/search/reduce.hpp"
#include "placement/search/score.hpp"
#include "placement/search/sketch.hpp"
#include "placement/search/state.hpp"
#include "placement/search_reference.hpp"

namespace a2ascope::reference {
namespace {

search::Reduction reduction_of(const Profile& profile, const std::vector<Node>& nodes) {
    const search::Traffic traffic(profile, {});
    return {traffic, search::score(traffic, nodes, {}).rank_volumes, nodes.size()};
}

/// Rows times columns, with some of each empty.
Dense product_matrix(std::size_t size) {
    Dense bytes = filled(size, 0);
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t column = 0; column < size; ++column) bytes[row][column] = (row % 4) * (column % 5);
    }
    return bytes;
}

bool is_close(double value, std::uint64_t expected) {
    return std::abs(value - static_cast<double>(expected)) < 1e-3;
}

TEST(SearchState, FollowsTheScoreThroughMoves) {
    EXPECT_TRUE(holds_in(12, [] {
        const std::uint32_t size = pick(0, 1) == 0 ? 20 : pick(2, 12);
        std::vector<CallsToAdd> calls = random_calls(size);
        calls.push_back({.bytes = product_matrix(size)});
        calls.push_back({.bytes = filled(size, 2)});
        calls.push_back({.bytes = filled(size, 3)});
        calls.back().bytes[0][1] = 50;
        for (const Rank first : {0U, size / 2}) {
            calls.push_back({.ranks = std::vector<Rank>(size / 2), .bytes = filled(size / 2, 5 + first)});
            std::iota(calls.back().ranks.begin(), calls.back().ranks.end(), first);
        }
        const Numbers slots{size / 2, size / 2, size / 3 + 1};
        const std::vector<Node> nodes = nodes_of(slots);
        search::Reduction reduction = reduction_of(profile_of(size, calls), nodes);
        const Objective objective = pick(0, 1) == 0 ? Objective::bottleneck : Objective::side_by_side;
        if (objective == Objective::side_by_side) reduction.join_side_by_side();

        // Every other case moves rank 0 and rank 1 as one.
        const std::uint32_t joined = size > 3 ? pick(0, 1) : 0;
        std::vector<std::vector<search::Unit>> groups(size - joined);
        const auto unit_of = [&](Rank rank) { return std::max(rank, joined) - joined; };
        for (Rank rank = 0; rank < size; ++rank) groups[unit_of(rank)].push_back(rank);
        const search::Workload workload = search::regroup(reduction.workload(), groups);
        search::State state(workload, slots);
        const Numbers block = block_layout(nodes, size).node_of_rank;
        state.assign({block.begin() + joined, block.end()});

        for (int round = 0; round < 20; ++round) {
            const search::Unit other = pick(0, size - joined - 1);
            const search::Move move{pick(0, size - joined - 1), state.assignment()[other],
                                    pick(0, 2) > 0 ? other : no_id};
            if (move.node == state.assignment()[move.unit] || !state.fits(move)) continue;
            state.try_move(move);
            if (pick(0, 3) > 0) state.commit();
            Numbers node_of_rank;
            for (Rank rank = 0; rank < size; ++rank) node_of_rank.push_back(state.assignment()[unit_of(rank)]);
            RC_ASSERT(fits(layout_of(node_of_rank), nodes));
            const auto [bottleneck, total, off_node] = cost(calls, nodes, layout_of(node_of_rank)).measures(objective);
            RC_ASSERT(is_close(state.measures().bottleneck.exact, bottleneck));
            RC_ASSERT(is_close(state.measures().total.exact, total));
            RC_ASSERT(is_close(state.measures().off_node, off_node));
        }
    }));
}

TEST(Reduction, HasNoLinksForUniformTraffic) {
    ProfileBuilder job(2000);
    job.add_equal_rows(std::vector<std::uint64_t>(2000, 8));
    const search::Reduction reduction = reduction_of(job.profile, nodes_of({1000, 1000}));
    EXPECT_TRUE(reduction.workload().links.empty());
    EXPECT_TRUE(reduction.workload().parts.at(0).is_indifferent);
}

TEST(Reduction, AddsUpManyPatternsAndKeepsTheirBytes) {
    ProfileBuilder job(4);
    std::uint64_t bytes = 0;
    for (std::uint64_t size = 1; size <= 1000; bytes += size++) {
        job.add({.bytes = {{0, 0, size, 0}, {0, 0, 0, size}, {0, 0, 0, 0}, {0, 0, 0, 0}}});
    }
    const Numbers slots{2, 2};
    const search::Reduction reduction = reduction_of(job.profile, nodes_of(slots));
    EXPECT_LT(reduction.workload().parts.size(), 400U);
    search::State state(reduction.workload(), slots);
    state.assign({0, 0, 1, 1});
    EXPECT_TRUE(is_close(state.measures().bottleneck.exact, 2 * bytes));
}

TEST(Sketch, FindsTheHeavyCellsOfAMatrixThatIsTooLarge) {
    constexpr std::uint32_t size = 40;
    const search::Messages messages = [](const search::VisitSenders& visit) {
        for (std::uint32_t sender = 0; sender < size; ++sender) {
            std::vector<a2ascope::Run> runs;
            runs.reserve(size);
            for (std::uint32_t to = 0; to < size; ++to)
                runs.push_back({to, to + 1, to == (sender ^ 1) ? 1000 : 1 + to % 2});
            visit({&sender, 1}, runs);
        }
    };
    search::Random random;
    const search::Sketch sketch = search::sketch_matrix(size, messages, 1, {160, true, true}, random);
    for (std::uint32_t position = 0; position < size; ++position) {
        ASSERT_EQ(sketch.links[position].size(), 1U);
        EXPECT_EQ(sketch.links[position][0].unit, position ^ 1);
        EXPECT_NEAR(sketch.links[position][0].bytes, 2000, 100);
        EXPECT_EQ(sketch.shares[position].sent, 1057);
    }
}

}  // namespace
}  // namespace a2ascope::reference
