#include <gtest/gtest.h>

#include "placement/search_reference.hpp"

namespace a2ascope::reference {
namespace {

using Sizes = std::vector<std::uint64_t>;

Dense dense_traffic(const Profile& profile, const TrafficChoice& choice = {}) {
    Dense matrix;
    for (const std::string& row : placed_traffic(profile, choice).rows) {
        matrix.push_back(expand_row(row, profile.run.rank_count));
    }
    return matrix;
}

/// The builder's communicators count downwards, so the rank after 2 is 1, and the one after 0 is 2.
Dense messages_of(Collective collective, const Sizes& sent, const Sizes& received, Rank root = no_id) {
    ProfileBuilder job(3);
    CallKind& kind = job.profile.kinds[job.add({.operation = {collective}, .send_buffers = sent})];
    kind.received = job.row(received);
    kind.root = root;
    return dense_traffic(job.profile);
}

TEST(Score, EqualsACountOfTheCells) {
    EXPECT_TRUE(holds_in(60, [] {
        const std::uint32_t size = pick(0, 9) == 0 ? 24 : pick(1, 8);
        const std::vector<CallsToAdd> calls = random_calls(size);
        const std::vector<Node> nodes = random_nodes(size);
        const Layout layout = random_layout(nodes, size);
        const Cost expected = cost(calls, nodes, layout);
        const LayoutCost actual = cost_of(profile_of(size, calls), {}, nodes, layout);
        RC_ASSERT(actual.bottleneck_bytes == expected.bottleneck);
        RC_ASSERT(actual.all_to_all_bytes == expected.bottleneck);
        RC_ASSERT(actual.side_by_side_bytes == expected.side_by_side);
        RC_ASSERT(actual.off_node_bytes == expected.off_node);
        RC_ASSERT(actual.cross_socket_bytes == expected.cross_socket);
        for (std::uint32_t node = 0; node < nodes.size(); ++node) {
            RC_ASSERT(actual.loads[node].total_bytes() == expected.totals[node]);
            RC_ASSERT(actual.loads[node].ranks == std::ranges::count(layout.node_of_rank, node));
        }
    }));
}

TEST(Score, IsRightForLongRowsThatSendersShare) {
    Dense bytes = filled(150, 0);
    for (std::size_t row = 0; row < bytes.size(); ++row) {
        for (std::size_t column = 0; column < bytes.size(); ++column) bytes[row][column] = (row % 3 + 1) * column % 11;
    }
    const std::vector<Node> nodes = nodes_of(Numbers(30, 5));
    const Layout layout = block_layout(nodes, 150);
    EXPECT_EQ(cost_of(profile_of(150, {{.bytes = bytes}}), {}, nodes, layout).bottleneck_bytes,
              cost({{.bytes = bytes}}, nodes, layout).bottleneck);
}

TEST(Score, KeepsTheKindsOfTrafficApart) {
    ProfileBuilder job(2);
    job.add({.bytes = {{9, 1}, {2, 9}}, .calls = 10});
    job.add({.bytes = {{0, 7}, {7, 0}}, .unfinished = true});
    job.add({.operation = {Collective::allgather}, .send_buffers = {100, 100}, .calls = 3});
    job.profile.point_to_point[1].bytes = job.row({5000, 1});
    const std::vector<Node> nodes = nodes_of({1, 1});
    const Layout layout = layout_of({0, 1});

    const LayoutCost all = cost_of(job.profile, {}, nodes, layout);
    EXPECT_EQ(
        std::tuple(all.all_to_all_bytes, all.other_collective_bytes, all.point_to_point_bytes, all.bottleneck_bytes),
        std::tuple(20U, 300U, 5000U, 5320U));
    EXPECT_EQ(
        std::tuple(all.loads[1].on_node_bytes, all.loads[1].sent_off_node_bytes, all.loads[1].received_off_node_bytes),
        std::tuple(91U, 5320U, 310U));
    EXPECT_EQ(dense_traffic(job.profile), (Dense{{90, 310}, {5320, 91}}));

    const TrafficChoice only_allgather{parse_operations("MPI_Allgather"), false};
    EXPECT_EQ(cost_of(job.profile, only_allgather, nodes, layout).bottleneck_bytes, 300U);
    EXPECT_EQ(dense_traffic(job.profile, only_allgather), (Dense{{0, 300}, {300, 0}}));
}

TEST(Score, RefusesALayoutWithoutNodes) {
    EXPECT_THROW(cost_of(profile_of(2, {}), {}, nodes_of({2}), layout_of({0, 1})), Error);
    EXPECT_THROW(cost_of(profile_of(2, {}), {}, nodes_of({2}), layout_of({0})), Error);
}

TEST(OtherCollectives, GoRoundARing) {
    EXPECT_EQ(messages_of(Collective::allreduce, {9, 9, 9}, {9, 9, 9}), (Dense{{0, 0, 12}, {12, 0, 0}, {0, 12, 0}}));
    EXPECT_EQ(messages_of(Collective::allgatherv, {1, 2, 4}, {7, 7, 7}), (Dense{{0, 0, 3}, {6, 0, 0}, {0, 5, 0}}));
    EXPECT_EQ(messages_of(Collective::reduce_scatter, {7, 7, 7}, {1, 2, 4}), (Dense{{0, 0, 6}, {5, 0, 0}, {0, 3, 0}}));
}

TEST(OtherCollectives, GoAlongAChain) {
    EXPECT_EQ(messages_of(Collective::bcast, {0, 5, 0}, {5, 0, 5}, 1), (Dense{{0, 0, 5}, {5, 0, 0}, {0, 0, 0}}));
    EXPECT_EQ(messages_of(Collective::reduce, {5, 5, 5}, {0, 5, 0}, 1), (Dense{{0, 5, 0}, {0, 0, 0}, {5, 0, 0}}));
    EXPECT_EQ(messages_of(Collective::scan, {5, 5, 5}, {5, 5, 5}), (Dense{{0, 0, 0}, {5, 0, 0}, {0, 5, 0}}));
}

TEST(OtherCollectives, GoStraightToOrFromTheRoot) {
    EXPECT_EQ(messages_of(Collective::gatherv, {1, 2, 4}, {0, 7, 0}, 1), (Dense{{0, 1, 0}, {0, 2, 0}, {0, 4, 0}}));
    EXPECT_EQ(messages_of(Collective::scatterv, {0, 7, 0}, {1, 2, 4}, 1), (Dense{{0, 0, 0}, {1, 2, 4}, {0, 0, 0}}));
    EXPECT_EQ(messages_of(Collective::gather, {1, 1, 1}, {}, no_id), filled(3, 0)) << "its root is in another job";
    EXPECT_EQ(messages_of(Collective::barrier, {}, {}), filled(3, 0));
}

TEST(OtherCollectives, GoToTheNeighboursThatAreKnown) {
    EXPECT_EQ(messages_of(Collective::neighbor_allgather, {4, 4, 4}, {8, 0, 8}),
              (Dense{{0, 0, 4}, {4, 0, 4}, {4, 0, 0}}));

    ProfileBuilder job(3);
    job.add({.operation = {Collective::neighbor_alltoall}, .bytes = {{0, 1, 1}, {0, 0, 0}, {1, 0, 0}}});
    job.add({.operation = {Collective::neighbor_allgatherv}, .send_buffers = {10, 20, 30}});
    EXPECT_EQ(dense_traffic(job.profile), (Dense{{0, 11, 11}, {0, 0, 0}, {31, 0, 0}}));
}

TEST(OtherCollectives, UseTheRanksOfTheirCommunicator) {
    ProfileBuilder job(4);
    job.add({.operation = {Collective::allgather}, .ranks = {1, 3}, .send_buffers = {6, 6}, .calls = 2});
    EXPECT_EQ(dense_traffic(job.profile), (Dense{{0, 0, 0, 0}, {0, 0, 0, 12}, {0, 0, 0, 0}, {0, 12, 0, 0}}));
    EXPECT_EQ(cost_of(job.profile, {}, nodes_of({2, 2}), layout_of({0, 1, 0, 1})).bottleneck_bytes, 0U);
}

}  // namespace
}  // namespace a2ascope::reference
