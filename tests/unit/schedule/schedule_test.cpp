#include "schedule/schedule.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>
#include <vector>

#include "model/error.hpp"

namespace a2ascope {
namespace {

using Family = Algorithm::Family;

std::vector<Algorithm> algorithms_for(std::uint32_t ranks) {
    std::vector<Algorithm> all{{Family::spread_out}, {Family::pairwise}, {Family::sparse}};
    for (std::uint32_t radix = 2; radix <= ranks + 1; ++radix) all.push_back(Algorithm::with_radix(radix));
    return all;
}

/// Moves numbered blocks through every rank's three buffers, and returns the first thing that goes wrong.
std::string fault_of(const Schedule& schedule) {
    constexpr std::uint32_t empty = UINT32_MAX;
    const std::uint32_t ranks = schedule.ranks();
    std::vector<std::uint32_t> cells(std::size_t{3} * ranks * ranks, empty);
    std::vector<std::uint32_t> wires(std::size_t{ranks} * ranks);
    std::uint32_t* const memory = cells.data();  // Pointers, since tests are not optimised.
    std::uint32_t* const wire = wires.data();
    const auto at = [=](std::uint32_t rank, Location where) -> std::uint32_t& {
        return memory[(static_cast<std::uint32_t>(where.buffer) * ranks + rank) * ranks + where.index];
    };
    for (std::uint32_t block = 0; block < ranks * ranks; ++block) {
        at(block / ranks, {block / ranks == block % ranks ? Buffer::receive : Buffer::send, block % ranks}) = block;
    }
    const char* fault = "";
    const std::uint32_t temporary_slots = schedule.temporary_slots();
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        // A round's sends all start before any of its messages arrives.
        for (const bool sending : {true, false}) {
            std::uint32_t offset = 0;
            schedule.for_each_step(round, [&](ScheduleStep step) {
                for (std::uint32_t rank = 0; rank < ranks; ++rank) {
                    const std::uint32_t peer = sending ? schedule.send_peer(step, rank) : rank;
                    if (sending && schedule.receive_peer(step, peer) != rank) fault = "peers disagree";
                    std::uint32_t* next = wire + std::size_t{peer} * ranks + offset;
                    schedule.for_each_move(step, rank, [&](const Move& move) {
                        const Location where = sending ? move.from : move.to;
                        if (where.index >= (where.buffer == Buffer::temporary ? temporary_slots : ranks)) {
                            fault = "a location is outside its buffer";
                            return;
                        }
                        std::uint32_t& cell = at(rank, where);
                        if ((cell == empty) == sending) fault = "a block is missing or overwritten";
                        if (sending) *next = cell;
                        cell = sending ? empty : *next;
                        ++next;
                    });
                }
                offset += schedule.blocks(step);
            });
        }
    }
    for (std::uint32_t block = 0; block < ranks * ranks; ++block) {
        if (at(block % ranks, {Buffer::receive, block / ranks}) != block) return "a block ends in the wrong place";
    }
    return fault;
}

TEST(Schedule, BringsEveryBlockToItsPlace) {
    for (std::uint32_t ranks = 1; ranks <= 70; ++ranks) {
        for (const Algorithm algorithm : algorithms_for(ranks)) {
            ASSERT_EQ(fault_of(Schedule(algorithm, ranks)), "") << algorithm.name() << " on " << ranks;
        }
    }
}

TEST(Schedule, HasThePublishedCounts) {
    for (std::uint32_t ranks = 2; ranks <= 70; ++ranks) {
        for (std::uint32_t radix = 2; radix <= ranks; ++radix) {
            std::uint32_t digits = 0;
            std::uint32_t power = 1;
            for (; power < ranks; power *= radix) ++digits;
            std::uint64_t non_zero_digits = 0;
            for (std::uint32_t slot = 0; slot < ranks; ++slot) {
                for (std::uint32_t rest = slot; rest != 0; rest /= radix) non_zero_digits += rest % radix != 0 ? 1 : 0;
            }
            const Schedule schedule(Algorithm::with_radix(radix), ranks);
            ASSERT_EQ(schedule.rounds(), digits);
            ASSERT_EQ(schedule.steps(), digits * (radix - 1) - (power - ranks) / (power / radix));
            ASSERT_EQ(schedule.blocks_per_rank(), non_zero_digits);
        }
    }
    const auto counts = [](const char* name, std::uint32_t ranks) {
        const Schedule schedule(parse_algorithm(name), ranks);
        return std::vector<std::uint64_t>{schedule.rounds(), schedule.steps(), schedule.blocks_per_rank()};
    };
    EXPECT_THAT(counts("bruck", 64), testing::ElementsAre(6, 6, 192));
    EXPECT_THAT(counts("radix:4", 64), testing::ElementsAre(3, 9, 144));
    EXPECT_THAT(counts("radix:8", 64), testing::ElementsAre(2, 14, 112));
    EXPECT_THAT(counts("radix:1000", 64), testing::ElementsAre(1, 63, 63));
    EXPECT_THAT(counts("spread-out", 64), testing::ElementsAre(1, 63, 63));
    EXPECT_THAT(counts("pairwise", 63), testing::ElementsAre(62, 62, 62));
    EXPECT_THAT(counts("bruck", 1), testing::ElementsAre(0, 0, 0));
    EXPECT_THAT(counts("bruck", INT_MAX), testing::ElementsAre(31, 31, 31 * ((1ULL << 30) - 1)));
}

TEST(Schedule, DescribesItsStepsAsTheyMove) {
    for (const std::uint32_t ranks : {2U, 5U, 8U, 12U, 27U, 31U}) {
        for (const Algorithm algorithm : algorithms_for(ranks)) {
            const Schedule schedule(algorithm, ranks);
            const std::uint32_t rank = ranks / 3;
            for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
                const ScheduleStep step = schedule.step(index);
                std::uint32_t moved = 0;
                schedule.for_each_move(step, rank, [&](const Move& move) {
                    EXPECT_EQ(move.to.buffer == Buffer::receive, moved++ < schedule.delivered(step));
                    const std::uint32_t origin = schedule.origin(step, rank, move.slot);
                    int hops_here = 0;
                    schedule.for_each_hop(
                        origin, schedule.send_index(origin, move.slot), [&](ScheduleStep hop, auto sender) {
                            hops_here += hop.index == index && hop.round == step.round && sender == rank ? 1 : 0;
                        });
                    EXPECT_EQ(hops_here, 1);
                });
                ASSERT_EQ(moved, schedule.blocks(step));
                ASSERT_EQ(schedule.sends_sizes(step), moved > schedule.delivered(step));
            }
        }
    }
}

TEST(Schedule, PairsByXorOnAPowerOfTwo) {
    const Schedule eight({Family::pairwise}, 8);
    EXPECT_EQ(eight.send_peer(eight.step(2), 5), 6U);
    EXPECT_EQ(eight.receive_peer(eight.step(2), 5), 6U);
    const Schedule seven({Family::pairwise}, 7);
    EXPECT_EQ(seven.send_peer(seven.step(2), 5), 1U);
    EXPECT_EQ(seven.receive_peer(seven.step(2), 5), 2U);
}

TEST(Schedule, RefusesWhatIsNoSchedule) {
    EXPECT_THROW(Schedule({Family::shared}, 4), Error);
    EXPECT_THROW(Schedule(Algorithm::bruck(), 0), Error);
}

TEST(Algorithm, IsReadAsPeopleTypeIt) {
    for (const char* name : {"auto", "spread-out", "pairwise", "bruck", "radix:8", "sparse", "shared"}) {
        EXPECT_EQ(parse_algorithm(name).name(), name);
    }
    EXPECT_EQ(parse_algorithm(" Spread_Out\r\n").name(), "spread-out");
    EXPECT_EQ(parse_algorithm("RADIX: 02").name(), "bruck");
    EXPECT_EQ(parse_algorithm("radix:99999999999999999999").radix, UINT32_MAX);
    for (const char* name : {"radix", "radix:", "radix:1", "radix:-3", "radix:2.5", "radix:4x", "radix:1-6"}) {
        EXPECT_THAT([name] { parse_algorithm(name); }, testing::ThrowsMessage<Error>(testing::HasSubstr("radix:8")));
    }
    EXPECT_THAT([] { parse_algorithm("ring"); }, testing::ThrowsMessage<Error>(testing::HasSubstr("'ring' is not")));
}

}  // namespace
}  // namespace a2ascope
