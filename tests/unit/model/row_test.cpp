#include "model/row.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>
#include <numeric>

#include "model/bounded_map.hpp"
#include "model/intern_table.hpp"

namespace a2ascope {
namespace {

std::string encoded(const std::vector<std::uint64_t>& values) {
    RowBuilder builder;
    for (const std::uint64_t value : values) builder.append(value);
    return std::string(builder.finish());
}

TEST(Row, HasTheDocumentedBytes) {
    EXPECT_EQ(encoded({5, 0, 0, 0, 200, 200, 0, 0}), std::string("\x0a\x01\x01\x91\x03\x00", 6));
    EXPECT_EQ(encoded({0, 0, 0}), "");
    EXPECT_EQ(encoded(std::vector<std::uint64_t>(16384, 8)), "\x11\xfe\x7f");
}

TEST(Row, GivesBackItsValues) {
    EXPECT_TRUE(rc::check([] {
        const auto value = rc::gen::element<std::uint64_t>(0U, 0U, 1U, 63U, 64U, 1ULL << 40);
        const auto values = *rc::gen::container<std::vector<std::uint64_t>>(value);
        const std::string row = encoded(values);
        RC_ASSERT(expand_row(row, values.size()) == values);
        RC_ASSERT(row_sum(row) == std::accumulate(values.begin(), values.end(), std::uint64_t{0}));
        for (std::uint32_t i = 0; i < values.size(); ++i) RC_ASSERT(row_value(row, i) == values[i]);
    }));
}

TEST(Row, IsTheSameFromCellsInAnyOrder) {
    EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& pairs) {
        std::vector<std::uint64_t> dense(16);
        std::vector<Cell> cells;
        for (const auto& [position, value] : pairs) {
            dense[position % 16U] += value % 3U;
            cells.push_back({position % 16U, value % 3U});
        }
        RowBuilder builder;
        RC_ASSERT(std::string(row_of_cells(cells, builder)) == encoded(dense));
    }));
}

TEST(Varint, IsLeb128AtEveryLength) {
    for (unsigned bits = 0; bits < 64; ++bits) {
        for (const std::uint64_t value : {(1ULL << bits) - 1, 1ULL << bits, 0xa5c3f0961e2d4b87ULL >> bits}) {
            std::string expected;
            for (std::uint64_t rest = value; expected.empty() || rest != 0; rest /= 128) {
                expected += static_cast<char>(rest % 128 + (rest >= 128 ? 128 : 0));
            }
            ByteWriter out;
            out.number(value);
            EXPECT_EQ(out.view(), expected);
            EXPECT_EQ(ByteReader(expected).number(), value);
            EXPECT_EQ(ByteReader(expected + "\xff").number(), value);
        }
    }
}

TEST(ByteReader, RefusesToReadPastTheEnd) {
    EXPECT_THROW(ByteReader("\x80").number(), Error);
    EXPECT_THROW(ByteReader("\x05"
                            "abc")
                     .text(),
                 Error);
    EXPECT_THROW(ByteReader("1234567").word(), Error);
    EXPECT_THROW(ByteReader("\x03").index(3), Error);
}

TEST(InternTable, NumbersDistinctSequencesInOrder) {
    EXPECT_TRUE(rc::check([](const std::vector<std::vector<bool>>& sequences) {
        InternTable<char> table;
        std::map<std::string, std::size_t> expected;
        for (const auto& bits : sequences) {
            const std::string text = std::string(bits.begin(), bits.end()).substr(0, 6);
            const std::uint32_t id = table.intern(text);
            RC_ASSERT(id == expected.try_emplace(text, expected.size()).first->second);
            RC_ASSERT(std::string(table[id].begin(), table[id].end()) == text);
        }
    }));
}

TEST(BoundedMap, KeepsAllUpToItsLimitAndThenStartsAfresh) {
    BoundedMap map(1000);
    for (std::uint32_t id = 0; id < 1000; ++id) map.set(spread(id), id);
    for (std::uint32_t id = 0; id < 1000; ++id) ASSERT_EQ(map.find(spread(id)), id);
    map.set(spread(5000), 7);
    EXPECT_EQ(map.find(spread(5000)), 7U);
    EXPECT_EQ(map.find(spread(1)), BoundedMap::missing);
}

}  // namespace
}  // namespace a2ascope
