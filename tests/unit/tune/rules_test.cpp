#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "tune/explain.hpp"
#include "tune/settings.hpp"

namespace a2ascope::tune {
namespace {

TEST(Rules, AThresholdIsTheBlockTimesTheRanks) {
    Series series{.ranks = 64, .contenders = {{"default"}, {"bruck", 3}}};
    series.bands[by_library] = {{{0, 2047}, 1}, {{2048, UINT64_MAX}, 0}};
    const std::vector<RanksEntry> entries = open_mpi_rules({&series, 1}).front().entries;
    EXPECT_THAT(entries,
                testing::ElementsAre(testing::Field(&RanksEntry::ranks, 1), testing::Field(&RanksEntry::ranks, 64),
                                     testing::Field(&RanksEntry::ranks, 65)));
    EXPECT_EQ(entries.at(1).rules.at(0).algorithm, 3U);
    EXPECT_EQ(entries.at(1).rules.at(1).bytes, 131072U);
}

TEST(Rules, TheUsersRulesStayForSizesThatWereNotMeasured) {
    Series series{.ranks = 8, .contenders = {{"default"}, {"bruck", 3}}};
    series.bands[by_library] = {{{0, UINT64_MAX}, 1}};
    const Rules users = *read_rules("1 3 3  1 1 0 0 0 0  4 1 0 1 0 0  64 1 0 2 0 0").rules;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> written;
    const Rules merged = open_mpi_rules({&series, 1}, users);
    written.reserve(merged.front().entries.size());
    for (const RanksEntry& entry : merged.front().entries)
        written.emplace_back(entry.ranks, entry.rules.at(0).algorithm);
    EXPECT_EQ(written, (decltype(written){{1, 0}, {4, 1}, {8, 3}, {9, 1}, {64, 2}}));
}

TEST(Rules, AUsersEntryWithoutRulesStaysTheDefault) {
    const Rules merged = open_mpi_rules({}, *read_rules("1 3 2  1 1 0 3 0 0  16 0").rules);
    EXPECT_EQ(merged.front().entries.back().ranks, 16U);
    EXPECT_TRUE(merged.front().entries.back().keeps_default());
}

TEST(Settings, AFileIsSwitchedOnOnlyIfItChangesSomething) {
    const auto script = [](const Target& target, std::size_t chosen) {
        Series series{.ranks = 8, .contenders = {{"default"}, {"pairwise", 2}}, .points = {{}}};
        series.bands[by_library] = {{{}, chosen}};
        return settings_files({&series, 1}, target, "out").back().text;
    };
    using testing::HasSubstr;
    const std::string branch = R"({"comm_type=intra":{"is_sendbuf_inplace=no":{}}})";
    const Target mpich{
        "", false, {}, R"({"collective=alltoall":)" + branch + R"(,"collective=alltoallv":)" + branch + '}'};
    EXPECT_THAT(script(mpich, 1), HasSubstr("JSON_FILE="));
    EXPECT_THAT(script(mpich, default_contender), testing::Not(HasSubstr("JSON_FILE=")));
    EXPECT_THAT(script(mpich, default_contender), HasSubstr("unset MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE"));

    const Target with_bcast{.library = "", .kept_rules = *read_rules("1 7 1  1 1 0 6 0 0").rules};
    EXPECT_THAT(script(with_bcast, default_contender), HasSubstr("use_dynamic_rules=1"));
    const Target beaten{.library = "", .kept_rules = *read_rules("1 3 3  1 1 0 0 0 0  8 1 0 3 0 0  9 1 0 0 0 0").rules};
    EXPECT_THAT(script(beaten, default_contender), HasSubstr("dynamic_rules_filename=\n"));
    EXPECT_THAT(script({}, default_contender), testing::Not(HasSubstr("use_dynamic_rules")));
    EXPECT_THAT(script({}, default_contender), HasSubstr("dynamic_rules_filename=\n"));
}

TEST(Rules, ARuleBelowOneByteForEachRankIsPointedOut) {
    EXPECT_THAT(explain_rules("1 3 2  1 1 0 0 0 0  64 3  0 3 0 0  8 1 0 0  16 2 0 0").findings,
                testing::Contains(testing::Field(&RulesFinding::kind, "never-met")));
}

TEST(Rules, WhatIsWrittenIsExplainedAsChosenAndWithoutFindings) {
    EXPECT_TRUE(rc::check([] {
        std::vector<Series> all_series;
        std::vector<std::tuple<std::uint64_t, std::uint64_t, std::string>> chosen;
        for (const std::uint32_t ranks : *rc::gen::container<std::set<std::uint32_t>>(3, rc::gen::inRange(2U, 40U))) {
            Series& series = all_series.emplace_back(
                Series{.ranks = ranks, .contenders = {{"default"}, {"linear", 1}, {"bruck", 3}}});
            for (std::uint64_t first = 0; first < 5000; first += *rc::gen::inRange(1U, 3000U) + first) {
                const std::size_t contender = *rc::gen::inRange(0U, 3U);
                series.bands[by_library].push_back({{first, UINT64_MAX}, contender});
                if (contender != default_contender)
                    chosen.emplace_back(ranks, first, series.contenders[contender].name);
            }
        }
        const Explanation explanation = explain_rules(format_rules(open_mpi_rules(all_series)));
        decltype(chosen) explained;
        for (const RuleEffect& effect : explanation.effects) {
            if (effect.algorithm == "default") continue;
            RC_ASSERT(effect.covers.first == effect.ranks && effect.covers.last == effect.ranks);
            explained.emplace_back(effect.ranks, effect.block_bytes.first, effect.algorithm);
        }
        RC_ASSERT(explanation.loads && explanation.findings.empty());
        RC_ASSERT(explained == chosen);
    }));
}

TEST(Rules, AnyTextEitherLoadsOrHasAnError) {
    EXPECT_TRUE(rc::check([] {
        const auto text =
            *rc::gen::container<std::string>(rc::gen::elementOf(std::string("001123345  \n\n\r-+#x,\0\xff", 21)));
        const Explanation explanation = explain_rules(text);
        RC_ASSERT(explanation.loads || std::ranges::any_of(explanation.findings, &RulesFinding::is_error));
        RC_ASSERT(!text_explanation(explanation, {}).empty());
    }));
}

}  // namespace
}  // namespace a2ascope::tune
