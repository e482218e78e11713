#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "measure/exchanges.hpp"
#include "measure/payload.hpp"
#include "measure/rank_part.hpp"

namespace a2ascope {
namespace {

std::vector<std::string> parts_of(const Dense& matrix) {
    return split_step(step_of(exchange_of_world(rows_of(matrix))), narrow<std::uint32_t>(matrix.size()));
}

TEST(RankPart, HasTheRanksRowAndColumn) {
    EXPECT_TRUE(rc::check([] {
        const auto size = *rc::gen::inRange<std::size_t>(1, 6);
        const auto row = rc::gen::container<std::vector<std::uint64_t>>(size, rc::gen::element<std::uint64_t>(0U, 9U));
        const auto matrix = *rc::gen::container<Dense>(size, row);
        const std::vector<std::string> parts = parts_of(matrix);
        for (Rank rank = 0; rank < size; ++rank) {
            const RankPart part = decode_rank_part(parts[rank]);
            RC_ASSERT(expand_row(part.sent, size) == matrix[rank]);
            RC_ASSERT(expand_row(part.received, size) == transposed(matrix)[rank]);
        }
    }));
}

TEST(RankPart, CountsInLargerUnitsPast2GiB) {
    const auto unit_of = [](const Dense& matrix) { return decode_rank_part(parts_of(matrix)[0]).unit_bytes; };
    constexpr std::uint64_t gibibyte = 1 << 30;
    EXPECT_EQ(unit_of(filled(2, 0)), 1U);
    EXPECT_EQ(unit_of({{2 * gibibyte - 1}}), 1U);
    EXPECT_EQ(unit_of({{gibibyte, 0}, {gibibyte, 0}}), 2U);
    EXPECT_EQ(unit_of(filled(2, 3 * gibibyte)), 4U);
    EXPECT_THAT(error_of([&] { unit_of(filled(2, gibibyte + 1)); }), testing::HasSubstr("a multiple of 2 bytes"));
}

TEST(Payload, ShowsTheFirstChangedByte) {
    EXPECT_TRUE(rc::check([](std::uint64_t call) {
        std::vector<char> block(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 10'000)));
        fill_block(block, {call, 1, 2});
        RC_ASSERT(!first_wrong_byte(block, {call, 1, 2}));
        RC_ASSERT(first_wrong_byte(block, {call + 1, 1, 2}).value() == 0U);
        const auto place = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, block.size()));
        block[place] ^= 4;
        RC_ASSERT(first_wrong_byte(block, {call, 1, 2}).value() == place);
    }));
}

TEST(Payload, DiffersBetweenPairsAndPlaces) {
    std::vector<char> block(8192);
    fill_block(block, {1, 2, 3});
    EXPECT_TRUE(first_wrong_byte(block, {1, 3, 2}));
    EXPECT_TRUE(first_wrong_byte(block, {1, 2, 4}));
    EXPECT_TRUE(first_wrong_byte(std::span(block).subspan(4096), {1, 2, 3}));
}

}  // namespace
}  // namespace a2ascope
