#include <gmock/gmock.h>

#include <set>

#include "measure/core_use.hpp"
#include "survey/fat_tree.hpp"

namespace a2ascope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> findings_of(const Survey& survey) {
    std::vector<std::string> lines;
    for (const SurveyFinding& finding : survey.findings) {
        std::string& line = lines.emplace_back(finding.kind + " " + finding.measure);
        for (const std::string& name : finding.from) line += " " + name;
        line += " >";
        for (const std::string& name : finding.to) line += " " + name;
    }
    return lines;
}

TEST(Pairings, EveryTwoNodesMeetOnceAndNoneTwiceInARound) {
    for (std::uint32_t count = 2; count < 40; ++count) {
        const std::vector<Pairing> rounds = round_robin(count);
        EXPECT_EQ(rounds.size(), count - 1 + count % 2);
        std::set<Flow> met;
        for (const Pairing& round : rounds) {
            for (const auto [from, to] : round)
                EXPECT_TRUE(met.insert({std::min(from, to), std::max(from, to)}).second);
        }
        EXPECT_EQ(met.size(), count * (count - 1) / 2);
        for (const Pairing& pairing :
             {rounds.back(), shifted_pairing(count, count / 3 + 1), random_pairing(count, count)}) {
            std::set<std::uint32_t> ends;
            for (const auto [from, to] : pairing) ends.insert({from, to});
            EXPECT_EQ(ends.size(), 2 * pairing.size());
            EXPECT_LT(*ends.rbegin(), count);
        }
    }
}

TEST(Survey, OfAnEvenButNoisyNetworkFindsItsSpeedsAndNoFault) {
    for (std::uint32_t nodes = 2; nodes < 20; ++nodes) {
        FatTree tree;
        tree.nodes = nodes;
        tree.ranks_per_node = 1 + nodes % 3;
        tree.random.seed(nodes);
        const Survey survey = tree.survey();
        EXPECT_THAT(findings_of(survey), ElementsAre()) << nodes;
        EXPECT_NEAR(static_cast<double>(survey.between_nodes.bytes_per_s), 10e9, 0.1e9);
        EXPECT_GE(survey.between_nodes.latency_ns, 1000U);
        EXPECT_LE(survey.between_nodes.latency_ns, 1810U);
        EXPECT_EQ(survey.within_node.latency_ns == 0, tree.ranks_per_node == 1);
        if (tree.ranks_per_node > 1) {
            EXPECT_NEAR(static_cast<double>(survey.between_nodes.node_bytes_per_s), 10e9, 0.1e9);
        }
    }
}

TEST(Survey, TellsSlowNodesSlowLinksAndSharedLinksApart) {
    FatTree tree;
    tree.nodes = 129;
    tree.leaf_size = 16;
    tree.uplink_bytes_per_ns = 80;
    tree.slow_down(77, 3);
    tree.slowdowns[{5, 100}] = 4;
    tree.delays_ns[{9, 40}] = tree.delays_ns[{40, 9}] = 20'000;
    EXPECT_THAT(findings_of(tree.survey()),
                ElementsAre("slow-node bandwidth n77 > n77", "slow-link bandwidth n5 > n100",
                            "slow-link latency n9 > n40", testing::StartsWith("shared-link bandwidth")));
}

TEST(Survey, BlamesNoLinkForTimeSpentWaitingForACore) {
    FatTree tree;
    tree.core_delays_ns[2] = 3e6;
    tree.delays_ns[{4, 6}] = tree.delays_ns[{6, 4}] = 20'000;
    const Survey survey = tree.survey();
    EXPECT_THAT(findings_of(survey), ElementsAre("slow-link latency n4 > n6"));
    EXPECT_THAT(survey.notes, testing::Contains(HasSubstr("idle cores")));
}

TEST(CoreUse, OnlyTheWaitsThatCanHoldACallUpCount) {
    constexpr std::uint64_t ms = 1'000'000;
    EXPECT_EQ(delay_by_others_ns({}, {7 * ms, 1 * ms, 0}, 1), 0U);          // It slept.
    EXPECT_EQ(delay_by_others_ns({}, {40 * ms, 20 * ms, 10}, 10), 4 * ms);  // The two ranks took turns on one core.
    EXPECT_EQ(delay_by_others_ns({}, {7 * ms, 1 * ms, 600}, 1), 60'000U);   // It polled every 10 us.
}

TEST(Survey, TakesRoundsInProportionToNodes) {
    const auto probes_on = [](std::uint32_t nodes) {
        FatTree tree;
        tree.nodes = tree.leaf_size = nodes;
        tree.survey();
        return static_cast<double>(tree.probes);
    };
    EXPECT_LT(probes_on(128), 2.1 * probes_on(64));
}

TEST(Survey, NamesTheTwoSidesOfASlowUplink) {
    FatTree tree;
    tree.nodes = 4;
    tree.leaf_size = 2;
    tree.uplink_bytes_per_ns = 2;
    EXPECT_THAT(findings_of(tree.survey()), ElementsAre("slow-link bandwidth n0 n1 > n2 n3"));
}

TEST(Survey, KeepsAnyBudgetAndSaysWhatItLeftOut) {
    for (const double budget_s : {1e-9, 1e-4, 0.01, 0.3}) {
        FatTree tree;
        tree.slow_down(3, 50);
        const Survey survey = tree.survey(budget_s);
        EXPECT_LT(tree.now_ns, 1.05e9 * budget_s + 400'000);  // A call that has begun is finished.
        if (budget_s < 0.1) {
            EXPECT_THAT(survey.notes, testing::Contains(HasSubstr("no time")));
        }
    }
}

TEST(Survey, KeepsWhatItHadWhenInterrupted) {
    FatTree tree;
    tree.signal_at_ns = 0.1e9;
    const Survey survey = tree.survey();
    EXPECT_FALSE(survey.complete);
    EXPECT_LT(tree.now_ns, 0.11e9);
    EXPECT_EQ(survey.map.latency_ns[0][1], 1000U);
}

TEST(Settings, LeaveOutKeysAndPaths) {
    std::vector<std::string> kept;
    for (const auto& [name, value] :
         mpi_settings({"UCX_TLS=rc,sm", "HOME=/home/me", "FI_CXI_AUTH_KEY=1", "PSM2_UUID=2",
                       "OMPI_MCA_orte_precondition_transports=3", "OMPI_MCA_coll_file=/home/me/x"})) {
        kept.push_back(std::string(name).append("=").append(value));
    }
    EXPECT_THAT(kept, ElementsAre("OMPI_MCA_coll_file=(a path)", "UCX_TLS=rc,sm"));
}

}  // namespace
}  // namespace a2ascope
