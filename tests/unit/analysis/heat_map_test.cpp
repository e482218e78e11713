#include "analysis/heat_map.hpp"

#include <gtest/gtest.h>

#include <map>

#include "analysis/random_calls.hpp"

namespace a2ascope {
namespace {

using CellsByValue = std::map<std::uint64_t, std::uint64_t>;

/// Random calls among ranks that are placed in blocks, round robin or at random, some perhaps on no known host.
struct RandomlyPlacedJob {
    RandomlyPlacedJob() {
        const std::uint32_t style = pick(0, 3);
        const std::uint32_t count = pick(1, 4);
        for (Rank rank = 0; rank < size; ++rank) {
            const std::uint32_t host = style == 0 ? rank / count : style == 1 ? rank % count : pick(0, count);
            job.profile.ranks[rank].host = style == 3 && host == 0 ? "" : "node" + std::to_string(host);
        }
        for (const CallsToAdd& some : calls) job.add(some);
        hosts = map_hosts(job.profile);
        patterns = number_patterns(Selection(job.profile));
    }

    WorldMatrix sum() const { return sum_of_patterns(job.profile, patterns); }

    Dense by_host(const Dense& bytes) const {
        const std::size_t known = hosts.hosts.size();
        const auto place = [&](Rank rank) { return std::min<std::size_t>(hosts.host_of_rank[rank], known); };
        Dense sums = filled(known + (std::ranges::count(hosts.host_of_rank, no_id) > 0 ? 1 : 0), 0);
        for (Rank sender = 0; sender < size; ++sender) {
            for (Rank receiver = 0; receiver < size; ++receiver)
                sums[place(sender)][place(receiver)] += bytes[sender][receiver];
        }
        return sums;
    }

    std::uint32_t size = pick(1, 14);
    ProfileBuilder job{size};
    std::vector<CallsToAdd> calls = random_calls(size);
    HostMap hosts;
    std::vector<Pattern> patterns;
};

Dense cells_of_map(const HeatMap& map) {
    Dense cells;
    for (const std::string& row : map.rows) {
        RC_ASSERT(row_extent(row) <= map.size());
        cells.push_back(expand_row(row, map.size()));
    }
    return cells;
}

void count_values(const Dense& bytes, CellsByValue& counts) {
    for (const std::vector<std::uint64_t>& row : bytes) {
        for (const std::uint64_t value : row) ++counts[value];
    }
    counts.erase(0);
}

CellsByValue cells_by_value(const Distribution& values) {
    CellsByValue counts;
    for (const ValueCount& count : values) counts[count.value] = count.cells;
    return counts;
}

TEST(HeatMap, TotalsAndValuesEqualACountOfTheCells) {
    EXPECT_TRUE(rc::check([] {
        const RandomlyPlacedJob placed;
        const Dense bytes = dense_sum(placed.size, placed.calls);
        const HeatMap map = map_by_rank(placed.sum(), placed.hosts);
        const MapTotals totals = map_totals(map);
        const Dense by_receiver = transposed(bytes);
        for (Rank rank = 0; rank < placed.size; ++rank) {
            RC_ASSERT(totals.sent.at(rank) == std::reduce(bytes[rank].begin(), bytes[rank].end()));
            RC_ASSERT(totals.received.at(rank) == std::reduce(by_receiver[rank].begin(), by_receiver[rank].end()));
        }
        CellsByValue counts;
        count_values(bytes, counts);
        RC_ASSERT(cells_by_value(map_distribution(map)) == counts);
    }));
}

TEST(HeatMap, HostCellsAreSums) {
    EXPECT_TRUE(rc::check([] {
        const RandomlyPlacedJob placed;
        const HeatMap map = map_by_host(placed.sum(), placed.hosts);
        RC_ASSERT(map.is_by_host() && map.hosts.size() == map.size());
        RC_ASSERT(cells_of_map(map) == placed.by_host(dense_sum(placed.size, placed.calls)));
    }));
}

TEST(HeatMap, ASharedLegendCountsEachPatternOnce) {
    EXPECT_TRUE(rc::check([] {
        const RandomlyPlacedJob placed;
        const Profile& profile = placed.job.profile;
        CellsByValue by_rank;
        CellsByValue by_host;
        for (const Pattern& pattern : placed.patterns) {
            const Dense bytes = cells_of_map(map_by_rank(sent_matrix(profile, pattern), placed.hosts));
            count_values(bytes, by_rank);
            count_values(placed.by_host(bytes), by_host);
        }
        RC_ASSERT(cells_by_value(shared_distribution(profile, placed.patterns, placed.hosts, false)) == by_rank);
        RC_ASSERT(cells_by_value(shared_distribution(profile, placed.patterns, placed.hosts, true)) == by_host);
    }));
}

TEST(HeatMap, ACombinedCellIsItsLargestPair) {
    EXPECT_TRUE(rc::check([] {
        const RandomlyPlacedJob placed;
        const MapWindow window{pick(0, placed.size + 1), pick(0, placed.size + 1), pick(1, 6), pick(1, 4)};
        const Dense bytes = dense_sum(placed.size, placed.calls);
        std::vector<std::uint64_t> expected(std::size_t{window.cells} * window.cells);
        for (Rank sender = window.first_sender; sender < placed.size; ++sender) {
            for (Rank receiver = window.first_receiver; receiver < placed.size; ++receiver) {
                const std::size_t x = (sender - window.first_sender) / window.pairs_per_side;
                const std::size_t y = (receiver - window.first_receiver) / window.pairs_per_side;
                if (x >= window.cells || y >= window.cells) continue;
                expected[x * window.cells + y] = std::max(expected[x * window.cells + y], bytes[sender][receiver]);
            }
        }
        RC_ASSERT(largest_pairs(map_by_rank(placed.sum(), placed.hosts), window) == expected);
    }));
}

TEST(HeatMap, MembersKeepTheirWorldRanksAndHosts) {
    ProfileBuilder job(8);
    job.place_in_blocks(4);
    const Dense bytes{{0, 1, 2}, {3, 0, 0}, {0, 4, 5}};
    job.add({.ranks = {1, 3, 6}, .bytes = bytes, .calls = 7});
    const HeatMap map = map_of_members(job.profile, number_patterns(Selection(job.profile))[0], map_hosts(job.profile));
    EXPECT_EQ(cells_of_map(map), bytes);
    EXPECT_EQ(map.ranks, (std::vector<Rank>{1, 3, 6}));
    ASSERT_EQ(map.hosts.size(), 2);
    EXPECT_EQ(std::tuple(map.hosts[0].begin, map.hosts[0].end, map.hosts[0].host), std::tuple(0, 2, 0));
    EXPECT_EQ(std::tuple(map.hosts[1].begin, map.hosts[1].end, map.hosts[1].host), std::tuple(2, 3, 1));
}

}  // namespace
}  // namespace a2ascope
