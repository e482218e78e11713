#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "measure/exchanges.hpp"
#include "measure/named_patterns.hpp"
#include "measure/nodes.hpp"

namespace a2ascope {
namespace {

using testing::HasSubstr;

constexpr std::uint64_t mebibyte = 1 << 20;

struct Rectangle {
    Rank first_sender, last_sender, first_receiver, last_receiver;
};

Dense on_160_ranks(std::initializer_list<Rectangle> rectangles) {
    Dense matrix = filled(160, 0);
    for (const Rectangle& area : rectangles) {
        for (Rank sender = area.first_sender; sender <= area.last_sender; ++sender) {
            for (Rank to = area.first_receiver; to <= area.last_receiver; ++to) matrix[sender][to] = mebibyte;
        }
    }
    return matrix;
}

Dense matrix_of(std::string_view name, const HostMap& nodes, const PatternOptions& options = {}) {
    return dense_of(named_pattern(name, nodes, options).rows);
}

NodeTraffic traffic_on(std::string_view name, const HostMap& nodes) {
    return traffic_of(step_of(named_pattern(name, nodes, {})), nodes);
}

TEST(NamedPatterns, UnbalancedIsAsPublishedOn160Ranks) {
    EXPECT_EQ(matrix_of("unbalanced", consecutive_nodes(160, 4)), on_160_ranks({{0, 39, 40, 79}, {40, 79, 0, 39}}));
}

TEST(NamedPatterns, BalancedIsAsPublishedOn160Ranks) {
    EXPECT_EQ(matrix_of("balanced", consecutive_nodes(160, 4)), on_160_ranks({{0, 19, 40, 59},
                                                                              {0, 19, 80, 99},
                                                                              {40, 59, 100, 119},
                                                                              {40, 59, 120, 139},
                                                                              {80, 99, 140, 159},
                                                                              {80, 99, 0, 19},
                                                                              {120, 139, 20, 39},
                                                                              {120, 139, 60, 79}}));
}

TEST(NamedPatterns, TheBusiestNodeOfUnbalancedHasTwiceTheBytesAtAnySize) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t node_count = *rc::gen::inRange(3U, 14U);
        const std::uint32_t node_size = 2 * *rc::gen::inRange(1U, 5U);
        const HostMap nodes = consecutive_nodes(node_count * node_size, node_count);
        const NodeTraffic unbalanced = traffic_on("unbalanced", nodes);
        const NodeTraffic balanced = traffic_on("balanced", nodes);
        const std::uint64_t full_bytes = mebibyte * node_size * node_size;
        RC_ASSERT(unbalanced.busiest_node_bytes == full_bytes);
        for (const HostTraffic& node : balanced.by_node) {
            RC_ASSERT(node.on_node_bytes == 0U);
            RC_ASSERT(node.sent_off_node_bytes == full_bytes / 2);
            RC_ASSERT(node.received_off_node_bytes == full_bytes / 2);
        }
        if (node_count % 4 == 0) RC_ASSERT(unbalanced.off_node_bytes == balanced.off_node_bytes);
    }));
}

TEST(NamedPatterns, FollowHostsWhoseRanksAreNotConsecutive) {
    EXPECT_EQ(matrix_of("unbalanced", map_hosts({"a", "b", "b", "a"}), {.block_bytes = 5}),
              (Dense{{0, 5, 5, 0}, {5, 0, 0, 5}, {5, 0, 0, 5}, {0, 5, 5, 0}}));
}

TEST(NamedPatterns, SayWhyACountDoesNotFit) {
    EXPECT_THAT(error_of([] { consecutive_nodes(6, 4); }), HasSubstr("6 ranks cannot be split into 4 equal nodes"));
    EXPECT_THAT(error_of([] { matrix_of("balanced", consecutive_nodes(12, 4)); }), HasSubstr("a multiple of 8 ranks"));
    EXPECT_THAT(error_of([] { matrix_of("unbalanced", consecutive_nodes(8, 1)); }), HasSubstr("--nodes 4"));
    EXPECT_THAT(error_of([] {
                    matrix_of("unbalanced", map_hosts({"a", "a", "b"}));
                }),
                HasSubstr("a has 2 ranks and b has 1"));
    EXPECT_THAT(error_of([] { matrix_of("random-sparse", consecutive_nodes(3, 1), {.peers = 3}); }),
                HasSubstr("at least 4 ranks"));
}

TEST(NamedPatterns, RandomSparseGivesEachRankItsPeersAndFollowsTheSeed) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed) {
        const std::uint32_t ranks = *rc::gen::inRange(2U, 40U);
        const std::uint32_t peers = *rc::gen::inRange(1U, ranks);
        const Dense matrix = matrix_of("random-sparse", consecutive_nodes(ranks, 1), {7, peers, seed});
        for (Rank sender = 0; sender < ranks; ++sender) {
            RC_ASSERT(matrix[sender][sender] == 0U);
            RC_ASSERT(std::ranges::count(matrix[sender], 7U) == std::int64_t{peers});
        }
    }));
    const auto drawn = [](std::uint64_t seed) {
        return matrix_of("random-sparse", consecutive_nodes(32, 1), {.seed = seed});
    };
    EXPECT_EQ(drawn(1), drawn(1));
    EXPECT_NE(drawn(1), drawn(2));
}

TEST(NamedPatterns, HaveNamesInAnyCase) {
    EXPECT_EQ(pattern_name("One_To_Many"), "one-to-many");
    EXPECT_EQ(pattern_name("random"), "random-sparse");
    EXPECT_EQ(pattern_name("uniform.mtx"), std::nullopt);
}

}  // namespace
}  // namespace a2ascope
