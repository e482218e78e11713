#include <gtest/gtest.h>

#include <set>

#include "analysis/mismatch.hpp"
#include "analysis/random_calls.hpp"
#include "analysis/shape.hpp"
#include "analysis/traffic.hpp"

namespace a2ascope {
namespace {

MatrixStatistics statistics_of(const Dense& bytes) {
    ProfileBuilder job(static_cast<std::uint32_t>(bytes.size()));
    job.add({.bytes = bytes});
    return matrix_statistics(job.profile, job.profile.kinds[0].pattern);
}

std::string_view shape_of(const Dense& bytes) {
    return shape_name(statistics_of(bytes).shape());
}

TEST(Shape, IsNamed) {
    EXPECT_EQ(shape_of(filled(3, 0)), "empty");
    EXPECT_EQ(shape_of({{4, 0}, {0, 8}}), "local-only");
    EXPECT_EQ(shape_of(filled(2, 4)), "uniform");
    EXPECT_EQ(shape_of({{0, 4, 4}, {4, 9, 4}, {4, 4, 0}}), "uniform");
    EXPECT_EQ(shape_of({{0, 0, 0}, {1, 2, 3}, {0, 0, 7}}), "one-to-many");
    EXPECT_EQ(shape_of({{0, 1, 0}, {0, 2, 0}, {0, 3, 0}}), "many-to-one");
    EXPECT_EQ(shape_of({{0, 1, 0}, {0, 0, 2}, {3, 0, 0}}), "pairwise");
    EXPECT_EQ(shape_of({{0, 10, 15}, {12, 0, 10}, {11, 10, 0}}), "near-uniform");
    EXPECT_EQ(shape_of({{0, 10, 16}, {12, 0, 10}, {11, 10, 0}}), "irregular");

    Dense ring = filled(8, 0);
    for (std::size_t rank = 0; rank < 8; ++rank) ring[rank][(rank + 1) % 8] = ring[rank][(rank + 7) % 8] = 4;
    EXPECT_EQ(shape_of(ring), "sparse");
    Dense two_roots = filled(8, 0);
    two_roots[0] = two_roots[5] = std::vector<std::uint64_t>(8, 4);
    EXPECT_EQ(shape_of(two_roots), "few-to-many");
    EXPECT_EQ(shape_of(transposed(two_roots)), "many-to-few");
}

TEST(Shape, StatisticsEqualACountOfTheCells) {
    EXPECT_TRUE(rc::check([] {
        const Dense bytes = random_matrix(pick(1, 8));
        std::multiset<std::uint64_t> all;
        std::multiset<std::uint64_t> remote;
        std::set<std::size_t> senders;
        std::set<std::size_t> receivers;
        for (std::size_t row = 0; row < bytes.size(); ++row) {
            for (std::size_t column = 0; column < bytes.size(); ++column) {
                if (bytes[row][column] == 0) continue;
                all.insert(bytes[row][column]);
                if (row == column) continue;
                remote.insert(bytes[row][column]);
                senders.insert(row);
                receivers.insert(column);
            }
        }
        const auto check = [](const Messages& found, const std::multiset<std::uint64_t>& sizes) {
            RC_ASSERT(found.count == sizes.size());
            RC_ASSERT(found.bytes == std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}));
            RC_ASSERT(found.min_bytes == (sizes.empty() ? 0 : *sizes.begin()));
            RC_ASSERT(found.max_bytes == (sizes.empty() ? 0 : *sizes.rbegin()));
        };
        const MatrixStatistics statistics = statistics_of(bytes);
        check(statistics.all, all);
        check(statistics.remote, remote);
        RC_ASSERT(statistics.senders == senders.size());
        RC_ASSERT(statistics.receivers == receivers.size());
    }));
}

TEST(Traffic, EqualsASumOverTheCells) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t size = pick(1, 9);
        const std::vector<CallsToAdd> all = random_calls(size);
        ProfileBuilder job(size);
        for (const CallsToAdd& calls : all) job.add(calls);
        for (RankInfo& rank : job.profile.ranks) rank.host = std::string(pick(0, 3), 'n');  // Some are unknown.

        const HostMap map = map_hosts(job.profile);
        const Dense sum = dense_sum(size, all);
        Dense wanted(map.hosts.size(), {0, 0, 0});
        std::uint64_t unplaced = 0;
        for (Rank sender = 0; sender < size; ++sender) {
            for (Rank receiver = 0; receiver < size; ++receiver) {
                const std::string& from = job.profile.ranks[sender].host;
                const std::string& to = job.profile.ranks[receiver].host;
                if (from.empty() || to.empty()) {
                    unplaced += sum[sender][receiver];
                } else if (from == to) {
                    wanted[map.host_of_rank[sender]][0] += sum[sender][receiver];
                } else {
                    wanted[map.host_of_rank[sender]][1] += sum[sender][receiver];
                    wanted[map.host_of_rank[receiver]][2] += sum[sender][receiver];
                }
            }
        }

        const Traffic traffic = host_traffic(job.profile, number_patterns(Selection(job.profile)), map);
        Dense found;
        for (const HostTraffic& host : traffic.by_host) {
            found.push_back({host.on_node_bytes, host.sent_off_node_bytes, host.received_off_node_bytes});
        }
        RC_ASSERT(found == wanted);
        RC_ASSERT(traffic.unplaced_bytes == unplaced);
    }));
}

TEST(Traffic, OfSixteenThousandRanks) {
    constexpr std::uint64_t size = 16384;
    ProfileBuilder job(size);
    job.place_in_blocks(128);
    job.add_equal_rows(std::vector<std::uint64_t>(size, 1024));
    const Traffic traffic = host_traffic(job.profile, number_patterns(Selection(job.profile)), map_hosts(job.profile));
    ASSERT_EQ(traffic.by_host.size(), 128);
    EXPECT_EQ(traffic.by_host[7].on_node_bytes, 128 * 128 * 1024);
    EXPECT_EQ(traffic.by_host[7].sent_off_node_bytes, 128 * (size - 128) * 1024);
    EXPECT_EQ(traffic.by_host[7].received_off_node_bytes, 128 * (size - 128) * 1024);
}

TEST(Mismatch, IsTheFirstDifferingPairOfRecordedRanks) {
    EXPECT_TRUE(rc::check([] {
        CallsToAdd calls = random_calls(7).front();
        const auto size = static_cast<std::uint32_t>(calls.ranks.size());
        calls.expected = calls.bytes;
        for (std::uint32_t left = pick(0, 3); left > 0; --left) {
            calls.expected[pick(0, size - 1)][pick(0, size - 1)] = pick(0, 3);
        }
        const Rank absent = pick(0, 12);
        calls.unrecorded = {absent};

        std::optional<MismatchedPair> wanted;
        for (std::uint32_t cell = 0; cell < size * size && !wanted; ++cell) {
            const MismatchedPair pair{calls.ranks[cell / size], calls.ranks[cell % size],
                                      calls.bytes[cell / size][cell % size], calls.expected[cell / size][cell % size]};
            if (pair.sent_bytes != pair.expected_bytes && pair.sender != absent && pair.receiver != absent)
                wanted = pair;
        }
        ProfileBuilder job(7);
        job.add(calls);
        RC_ASSERT(first_mismatch(job.profile, job.profile.kinds[0]) == wanted);
    }));
}

}  // namespace
}  // namespace a2ascope
