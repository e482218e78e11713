#include "analysis/advice.hpp"

#include <gtest/gtest.h>

#include "profile_builder.hpp"

namespace a2ascope {
namespace {

Advice advice_for(const ProfileBuilder& job) {
    return advise(Summary(job.profile));
}

/// For a site that sends each of `matrices` in `calls` calls, which together take `time_ns` of the run's second.
std::optional<Remedy> remedy_for(const std::vector<Dense>& matrices, std::uint64_t calls = 10,
                                 std::uint64_t time_ns = 200 * millisecond_ns,
                                 Operation operation = {Collective::alltoallv}) {
    const std::size_t size = matrices[0].size();
    ProfileBuilder job(static_cast<std::uint32_t>(size));
    for (const Dense& bytes : matrices) {
        job.add(
            {.operation = operation, .bytes = bytes, .calls = calls, .samples = samples_taking(size, time_ns / calls)});
    }
    const Advice advice = advice_for(job);
    return advice.sites.empty() ? std::nullopt : std::optional(advice.sites[0].remedy);
}

TEST(SiteAdvice, SuitsThePattern) {
    const Dense scatter{{0, 0, 0}, {100, 200, 300}, {0, 0, 0}};
    Dense shift = filled(8, 0);
    for (std::size_t rank = 0; rank < 8; ++rank) shift[rank][(rank + 1) % 8] = 100;
    EXPECT_EQ(remedy_for({filled(3, 100), filled(3, 200)}), Remedy::use_alltoall);
    EXPECT_EQ(remedy_for({scatter}), Remedy::use_scatterv);
    EXPECT_EQ(remedy_for({transposed(scatter)}), Remedy::use_gatherv);
    EXPECT_EQ(remedy_for({shift}), Remedy::use_neighbors);
    EXPECT_EQ(remedy_for({filled(3, 8)}, 5000), Remedy::batch);
    EXPECT_EQ(remedy_for({filled(3, 0), scatter}), Remedy::skip_empty_calls);
}

TEST(SiteAdvice, IsWithheldWhereItWouldBeWrongOrWorthless) {
    EXPECT_EQ(remedy_for({filled(2, 100), {{100, 100}, {100, 101}}}), std::nullopt);
    EXPECT_EQ(remedy_for({{{0, 100}, {100, 0}}}), std::nullopt);
    EXPECT_EQ(remedy_for({filled(3, 100)}, 10, 15 * millisecond_ns), std::nullopt);
    EXPECT_EQ(remedy_for({filled(3, 100)}, 10, second_ns, {Collective::alltoall}), std::nullopt);
    EXPECT_EQ(remedy_for({filled(3, 100)}, 10, second_ns, {Collective::alltoallw}), std::nullopt);
    EXPECT_EQ(remedy_for({filled(3, 100)}, 10, second_ns, {Collective::alltoallv, Form::nonblocking}), std::nullopt);

    ProfileBuilder only_waits(3);
    only_waits.add({.bytes = filled(3, 100), .samples = samples_with_late(3, 0, 500 * millisecond_ns)});
    EXPECT_TRUE(advice_for(only_waits).sites.empty());

    ProfileBuilder lost_ranks(3);
    lost_ranks.add(
        {.bytes = {{5, 5, 5}, {0, 0, 0}, {0, 0, 0}}, .samples = samples_taking(3, second_ns), .unrecorded = {1, 2}});
    EXPECT_TRUE(advice_for(lost_ranks).sites.empty());
}

TEST(Imbalance, NamesARankOnlyIfItStandsOut) {
    ProfileBuilder job(4);
    const auto delay = [&](Rank late) {
        job.add({.calls = 10, .samples = samples_with_late(4, late, 10 * millisecond_ns)});
    };
    delay(2);
    EXPECT_EQ(advice_for(job).imbalance.value().culprits, std::vector<Rank>{2});
    EXPECT_EQ(advice_for(job).imbalance.value().wait_ns, 300 * millisecond_ns);
    for (const Rank late : {0U, 1U, 3U}) delay(late);
    EXPECT_TRUE(advice_for(job).imbalance.value().culprits.empty());
    job.profile.ranks[1].cores = "0";
    EXPECT_FALSE(advice_for(job).imbalance);
}

TEST(Imbalance, IsNotReportedFromNoiseOrDoubtfulClocks) {
    ProfileBuilder job(4);
    job.add({.calls = 1000, .samples = samples_with_late(4, 1, 40'000)});
    EXPECT_FALSE(advice_for(job).imbalance);
    job.add({.calls = 1000, .samples = samples_with_late(4, 1, 160'000)});
    EXPECT_TRUE(advice_for(job).imbalance);

    job.place_in_blocks(2);
    job.profile.ranks[2].clock_error_ns = 100'000;
    EXPECT_FALSE(advice_for(job).imbalance);
    job.profile.ranks[2].clock_error_ns = 0;
    job.profile.ranks[2].alignment = Alignment::wall_clock;
    EXPECT_FALSE(advice_for(job).imbalance);
}

TEST(BusyHost, CarriesFarMoreThanTheMean) {
    constexpr std::uint64_t block = 32 << 20;
    ProfileBuilder job(4);
    job.place_in_blocks(1);
    job.add({.bytes = filled(4, block), .samples = samples_taking(4, 100 * millisecond_ns)});
    EXPECT_FALSE(advice_for(job).busy_host);

    Dense gather = filled(4, 0);
    gather[0][3] = gather[1][3] = gather[2][3] = 5 * block;
    job.add({.bytes = gather});
    const BusyHost busy = advice_for(job).busy_host.value();
    EXPECT_EQ(busy.host, 3);
    EXPECT_EQ(busy.link_bytes, 18 * block);
    EXPECT_EQ(busy.mean_link_bytes, (18 + 3 * 8) * block / 4);
}

TEST(CrowdedCores, MatterOnlyWhenCollectivesTakeTime) {
    ProfileBuilder job(2);
    job.profile.ranks[1].cores = "0";
    job.add({});
    EXPECT_TRUE(advice_for(job).crowded_cores.empty());
    job.add({.samples = samples_taking(2, 100 * millisecond_ns)});
    EXPECT_EQ(advice_for(job).crowded_cores.size(), 1);
}

}  // namespace
}  // namespace a2ascope
