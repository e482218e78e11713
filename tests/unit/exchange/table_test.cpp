#include "exchange/table.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "exchange/rule.hpp"
#include "model/error.hpp"

namespace a2ascope::exchange {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Algorithm shared{Algorithm::Family::shared};
constexpr Algorithm pairwise{Algorithm::Family::pairwise};

TEST(Table, ReadsTheSameHoweverItIsTyped) {
    const Table expected{{Collective::alltoallv, {8, 64}, {1, 1}, {0, 4096}, Algorithm::with_radix(4)},
                         {std::nullopt, {}, {2, UINT64_MAX}, {1 << 20, UINT64_MAX}, std::nullopt}};
    for (const char* text : {
             "alltoallv 8-64 1 0-4096 radix:4\nany any 2+ 1048576+ library\n",
             "\xef\xbb\xbf# tuned\r\n\r\n MPI_Alltoallv\t8 - 64  1  0 B - 4 KiB  Radix: 4 # few\r\n* * 2 + 1M+ Default",
             "operation,ranks,nodes,bytes,algorithm\ralltoallv,8\u201364,1,0-4k,radix:4\r,,,,\r*,*,2+,1MB+,library",
             "\"alltoallv\";\"8-64\";\"1\";\"0-4K\";\"radix:4\";\nANY;ANY;2+;1\u00a0MiB+;LIBRARY;\n",
         }) {
        EXPECT_EQ(parse_table(text, "t"), expected) << text;
    }
    EXPECT_EQ(parse_table("", "t"), Table{});
}

TEST(Table, NamesTheLineAndTheCause) {
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"bcast 1 1 1 bruck", "t:2: expected alltoall, alltoallv or any, but found 'bcast'"},
             {"any 8 1 bruck", "expected block sizes in whole numbers"},
             {"any 8 1 1.5K bruck", "found '1.5k'"},
             {"any 8 1 1,024 bruck", "in the fifth column, but found '024'"},
             {"any 8 1 64", "the line's end"},
             {"any 64-8 1 1 bruck", "ends before it starts"},
             {"any -8 1 1 bruck", "expected ranks"},
             {"any 99999999999999999999 1 1 bruck", "expected ranks"},
             {"any 8 1 1 auto", "cannot choose auto"},
             {"any 8 1 1 quick\x1b", "'quick?' is not an algorithm"},
             {std::string("a\0n\0y\0", 6), "UTF-16"},
         }) {
        EXPECT_THAT([text = "\n" + line] { parse_table(text, "t"); }, ThrowsMessage<Error>(HasSubstr(cause)));
    }
    std::string many;
    for (int line = 0; line <= 1000; ++line) many += "any 1 1 1 bruck\n";
    EXPECT_THAT([&] { parse_table(many, "t"); }, ThrowsMessage<Error>(HasSubstr("t:1001: a table has at most")));
    EXPECT_THAT([] { read_table("/dev/zero"); }, ThrowsMessage<Error>(HasSubstr("larger")));
    EXPECT_THAT([] { read_table("no such table"); }, ThrowsMessage<Error>(HasSubstr("No such file")));
}

Table random_table() {
    const auto range = [] {
        const auto first = *rc::gen::inRange<std::uint64_t>(0, 12);
        return Range{first, *rc::gen::element(first, first + 1, first + 7, UINT64_MAX)};
    };
    Table table(*rc::gen::inRange<std::size_t>(0, 30));
    for (TableLine& line : table) {
        const std::vector<Choice> choices{std::nullopt, shared, pairwise, Algorithm::with_radix(5)};
        const std::vector<std::optional<Collective>> operations{{}, Collective::alltoall, Collective::alltoallv};
        line = {operations[*rc::gen::inRange(0U, 3U)], range(), range(), range(), choices[*rc::gen::inRange(0U, 4U)]};
    }
    return table;
}

Choice choice_for(const std::vector<Band>& bands, std::uint64_t bytes) {
    return std::find_if(bands.begin(), bands.end(), [&](const Band& band) { return bytes <= band.last_bytes; })->choice;
}

RC_GTEST_PROP(Table, ReadsWhatItWrites, ()) {
    const Table table = random_table();
    RC_ASSERT(parse_table(format_table(table), "t") == table);
}

RC_GTEST_PROP(Rule, TakesTheFirstLineThatFitsAndElseTheBuiltInChoice, ()) {
    const Table table = random_table();
    const Situation situation{Collective::alltoallv, 12, *rc::gen::inRange(1U, 13U)};
    const std::vector<Band> bands = bands_of(situation, table);
    RC_ASSERT(bands.back().last_bytes == UINT64_MAX);
    for (std::uint64_t bytes = 0; bytes < 1 << 20; bytes += 1 + bytes / 20) {
        const auto line = std::find_if(table.begin(), table.end(), [&](const TableLine& candidate) {
            return candidate.operation != Collective::alltoall && candidate.ranks.holds(12) &&
                   candidate.nodes.holds(situation.nodes) && candidate.block_bytes.holds(bytes);
        });
        const Choice expected = line != table.end() ? line->choice : choice_for(bands_of(situation, {}), bytes);
        RC_ASSERT(choice_for(bands, bytes) == expected);
    }
}

TEST(Rule, ServesSmallBlocksAndLeavesLargeOnes) {
    EXPECT_THAT(bands_of({Collective::alltoall, 1, 1}, {}), ElementsAre(Band{}));
    EXPECT_THAT(bands_of({Collective::alltoall, 2000, 1000}, {}), ElementsAre(Band{}));
    EXPECT_THAT(bands_of({Collective::alltoall, 64, 64}, {}), ElementsAre(Band{}));
    EXPECT_THAT(bands_of({Collective::alltoallv, 64, 64}, {}),
                ElementsAre(Band{256, Algorithm::with_radix(8)}, Band{}));
    EXPECT_THAT(bands_of({Collective::alltoall, 64, 4}, {}), ElementsAre(Band{1024, shared}, Band{}));
    EXPECT_THAT(bands_of({Collective::alltoall, 128, 1}, {}), ElementsAre(Band{8192, shared}, Band{}));
}

}  // namespace
}  // namespace a2ascope::exchange
