#include <gmock/gmock.h>

#include "check/mailbox.hpp"
#include "simulated_ranks.hpp"

namespace a2ascope::check {
namespace {

using testing::ElementsAre;

TEST(Overlay, SixteenThousandRanksAgreeInAFewSteps) {
    const Datatype type = basic_type("MPI_INT", 4);
    for (const std::uint32_t per_node : {1U, 128U}) {
        SimulatedRanks job(SimulatedRanks::in_blocks(16384, per_node), false);
        for (Rank rank = 0; rank < job.size(); ++rank) job.start(rank, exchange_of(type, 3, job.size()));
        job.deliver_all();
        EXPECT_TRUE(job.is_settled());
        std::uint64_t off_node = 0;
        for (const auto& process : job.ranks) {
            ASSERT_LE(process.depth, 11U);  // Five levels up, one across and five down.
            ASSERT_LE(process.messages, 2 * Overlay::fan_in + 1);
            off_node += process.messages_off_node;
        }
        EXPECT_EQ(off_node, 2 * (16384 / per_node - 1));
    }
}

TEST(Rounds, NameTheOnePairThatDiffersOnAnyPlacement) {
    const Datatype type = basic_type("MPI_INT", 4);
    std::mt19937 random(1);
    const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    for (int trial = 0; trial < 60; ++trial) {
        const std::uint32_t size = 1 + below(24);
        std::vector<std::uint32_t> node_of(size);
        const std::uint32_t nodes = 1 + below(12);
        for (std::uint32_t& node : node_of) node = below(nodes);
        SimulatedRanks job(node_of);

        std::vector sent(size, std::vector<int>(size));
        auto expected = sent;
        for (Rank cell = 0; cell < size * size; ++cell) {
            sent[cell / size][cell % size] = expected[cell % size][cell / size] = 1 + static_cast<int>(below(5));
        }
        const Rank sender = below(size);
        const Rank receiver = below(size);
        for (Rank rank = 0; rank < size; ++rank) {  // Each starts a right call and a wrong one before the next starts.
            for (const int excess : {0, 1}) {
                if (rank == receiver) expected[rank][sender] += excess;
                Call call = exchange_of(type, 0, size);
                call.all_flows[0].amounts.counts = {sent[rank].data(), sizeof(int)};
                call.all_flows[1].amounts.counts = {expected[rank].data(), sizeof(int)};
                job.start(rank, call);
            }
            job.deliver_all();
        }
        EXPECT_TRUE(job.is_settled());
        ASSERT_EQ(job.problems.size(), 1U);
        const CheckFinding& finding = job.problems[0].finding;
        EXPECT_EQ(finding.kind, FindingKind::length_mismatch);
        EXPECT_THAT(finding.sides[0].ranks, ElementsAre(sender));
        EXPECT_THAT(finding.sides[1].ranks, ElementsAre(receiver));
    }
}

TEST(Rounds, BlameTheMinority) {
    SimulatedRanks job(SimulatedRanks::in_blocks(20, 6));
    for (Rank rank = 0; rank < job.size(); ++rank) {
        Call call;
        call.name = rank == 7 ? "MPI_Barrier" : "MPI_Bcast";
        call.terms.function = rank == 7 ? 1 : 2;
        job.start(rank, call);
    }
    job.deliver_all();
    ASSERT_EQ(job.problems.size(), 1U);
    EXPECT_EQ(job.problems[0].finding.message,
              "On world, rank 7 calls MPI_Barrier, but ranks 0-6, 8-19 call MPI_Bcast");
}

TEST(Mailbox, RefusesWhenFullAndKeepsOrder) {
    const auto boxes = std::make_unique<std::array<Mailbox, 2>>();
    MailboxPair sender((*boxes)[0], (*boxes)[1]);
    MailboxPair receiver((*boxes)[1], (*boxes)[0]);
    std::uint64_t sent = 0;
    std::uint64_t taken = 0;
    for (int turn = 0; turn < 3; ++turn) {
        while (sender.put({sent, {}})) ++sent;
        for (Packet packet; receiver.take(packet);) EXPECT_EQ(packet.round, taken++);
    }
    EXPECT_EQ(taken, 3 * (*boxes)[0].slots.size());
}

}  // namespace
}  // namespace a2ascope::check
