#include "analysis/patterns.hpp"

#include <gtest/gtest.h>

#include "analysis/operations.hpp"
#include "analysis/ordering.hpp"
#include "analysis/random_calls.hpp"
#include "analysis/world_matrix.hpp"

namespace a2ascope {
namespace {

Dense expanded(const WorldMatrix& matrix) {
    Dense dense;
    for (const std::string& row : matrix.rows) dense.push_back(expand_row(row, matrix.rows.size()));
    return dense;
}

TEST(Patterns, EqualMatricesAreOnePatternWhateverTheirOperation) {
    const Dense usual{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    ProfileBuilder job(3);
    job.add({.bytes = usual});
    job.add({.bytes = filled(3, 100)});
    job.add({.operation = {Collective::alltoallw, Form::nonblocking}, .bytes = usual});
    job.add({.bytes = usual});

    const std::vector<Pattern> patterns = number_patterns(Selection(job.profile));
    ASSERT_EQ(patterns.size(), 2);
    EXPECT_EQ(patterns[0].number, 1);
    EXPECT_EQ(patterns[0].usage.calls, 3);
    EXPECT_EQ(patterns[0].bytes_per_call, 45);
    EXPECT_EQ(patterns[0].usage.bytes, 135);
    EXPECT_EQ(patterns[0].operations, parse_operations("alltoallv,ialltoallw"));
    EXPECT_EQ(patterns[1].usage.calls, 1);

    // Each now has one call left, so the larger comes first.
    job.profile.kinds[0].unfinished = true;
    const std::vector<Pattern> chosen = number_patterns(Selection(job.profile, parse_operations("alltoallv")));
    ASSERT_EQ(chosen.size(), 2);
    EXPECT_EQ(chosen[0].bytes_per_call, 900);
    EXPECT_EQ(chosen[1].usage.calls, 1);
}

TEST(Patterns, TheSameBytesAmongOtherRanksAreAnotherPattern) {
    ProfileBuilder job(4);
    job.add({.ranks = {1, 3}, .bytes = filled(2, 8)});
    job.add({.ranks = {0, 2}, .bytes = filled(2, 8)});
    const std::vector<Pattern> patterns = number_patterns(Selection(job.profile));
    ASSERT_EQ(patterns.size(), 2);
    EXPECT_EQ(job.profile.matrix(patterns[0].matrix).ranks[0], 0);
}

TEST(Patterns, NumbersDoNotDependOnTheOrderOfCalls) {
    EXPECT_TRUE(rc::check([] {
        std::vector<CallsToAdd> all = random_calls(3);
        // A transpose ties with its original in weight, bytes and ranks.
        all.push_back({.ranks = all[0].ranks, .bytes = transposed(all[0].bytes), .calls = all[0].calls});
        const auto numbered_matrices = [&] {
            ProfileBuilder job(3);
            for (const CallsToAdd& calls : all) job.add(calls);
            std::vector<Dense> matrices;
            for (const Pattern& pattern : number_patterns(Selection(job.profile))) {
                matrices.push_back(expanded(sent_matrix(job.profile, pattern)));
            }
            return matrices;
        };
        const std::vector<Dense> forwards = numbered_matrices();
        std::reverse(all.begin(), all.end());
        RC_ASSERT(numbered_matrices() == forwards);
    }));
}

TEST(Patterns, AreFoundByNumberAndSortedWithoutRenumbering) {
    ProfileBuilder job(1);
    job.add({.bytes = {{1}}, .calls = 5, .samples = samples_taking(1, 1)});
    job.add({.bytes = {{10}}, .calls = 4, .samples = samples_taking(1, 1)});
    job.add({.bytes = {{20}}, .calls = 1, .samples = samples_taking(1, 9)});
    const std::vector<Pattern> patterns = number_patterns(Selection(job.profile));

    EXPECT_EQ(largest(patterns, SortKey::calls), (std::vector{&patterns[0], &patterns[1], &patterns[2]}));
    EXPECT_EQ(largest(patterns, SortKey::bytes), (std::vector{&patterns[1], &patterns[2], &patterns[0]}));
    EXPECT_EQ(largest(patterns, SortKey::time, 2), (std::vector{&patterns[2], &patterns[0]}));
    EXPECT_EQ(find_pattern(patterns, 3).bytes_per_call, 20);
    EXPECT_THROW(find_pattern(patterns, 0), Error);
    EXPECT_THROW(find_pattern(patterns, 4), Error);
}

TEST(Operations, BytesAreTheMatrixOrTheSendBuffers) {
    ProfileBuilder job(2);
    job.add({.bytes = {{1, 2}, {3, 4}}, .calls = 2});
    job.add({.operation = {Collective::bcast}, .send_buffers = {0, 50}, .calls = 3});
    job.add({.operation = {Collective::barrier}, .unfinished = true});
    const std::vector<OperationUsage> operations = usage_by_operation(Selection(job.profile));
    ASSERT_EQ(operations.size(), 2);
    EXPECT_EQ(operations[0].usage.bytes, 20);
    EXPECT_EQ(operations[1].usage.bytes, 150);
    EXPECT_EQ(operations[1].usage.duration_ns, 6000);
}

TEST(WorldMatrix, SumEqualsTheDenseSum) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t size = pick(1, 9);
        const std::vector<CallsToAdd> all = random_calls(size);
        ProfileBuilder job(size);
        for (const CallsToAdd& calls : all) job.add(calls);
        RC_ASSERT(expanded(sum_of_patterns(job.profile, number_patterns(Selection(job.profile)))) ==
                  dense_sum(size, all));
    }));
}

TEST(WorldMatrix, ExpectedHasSendersAsRows) {
    ProfileBuilder job(3);
    job.add({.ranks = {0, 2}, .bytes = {{1, 2}, {3, 4}}, .calls = 5});
    job.add({.ranks = {0, 2}, .bytes = {{1, 2}, {3, 4}}, .expected = {{1, 7}, {3, 4}}});
    job.add({.ranks = {0, 2}, .bytes = {{1, 2}, {3, 4}}, .expected = {{1, 9}, {3, 4}}, .calls = 2});
    job.add({.ranks = {0, 1}, .bytes = {{0, 5}, {0, 0}}});
    const Selection selection(job.profile);
    const std::vector<Pattern> patterns = number_patterns(selection);
    EXPECT_EQ(expanded(sent_matrix(job.profile, patterns[0])), (Dense{{1, 0, 2}, {0, 0, 0}, {3, 0, 4}}));
    EXPECT_EQ(expanded(expected_matrix(selection, patterns[0])), (Dense{{1, 0, 9}, {0, 0, 0}, {3, 0, 4}}));
    EXPECT_EQ(expanded(expected_matrix(selection, patterns[1])), (Dense{{0, 5, 0}, {0, 0, 0}, {0, 0, 0}}));
}

TEST(WorldMatrix, AUniformSumStaysOneRunPerRow) {
    constexpr std::uint32_t size = 16384;
    ProfileBuilder job(size);
    job.add_equal_rows(std::vector<std::uint64_t>(size, 8));
    const WorldMatrix sum = sum_of_patterns(job.profile, number_patterns(Selection(job.profile)));
    EXPECT_EQ(sum.nonzero_pairs(), size * size);
    EXPECT_LE(sum.rows.back().size(), max_run_bytes);
}

}  // namespace
}  // namespace a2ascope
