#include <gtest/gtest.h>

#include "present/columns.hpp"
#include "present/frames.hpp"
#include "present/page.hpp"
#include "present/quantities.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

TEST(Quantities, HaveThreeDigitsOnBothSidesOfAUnit) {
    EXPECT_EQ(format_bytes(999), "999 B");
    EXPECT_EQ(format_bytes(1536), "1.50 KiB");
    EXPECT_EQ(format_bytes(10239), "10.0 KiB");
    EXPECT_EQ(format_bytes((1 << 20) - 1), "1.00 MiB");
    EXPECT_EQ(format_bytes(UINT64_MAX), "16.0 EiB");
    EXPECT_EQ(format_time(999'499), "999 us");
    EXPECT_EQ(format_time(999'500), "1.00 ms");
    EXPECT_EQ(format_time(1800 * second_ns), "30.0 min");
    EXPECT_EQ(format_time(86400 * second_ns), "24.0 h");
}

TEST(Quantities, CountsSharesAndDates) {
    EXPECT_EQ(format_count(999), "999");
    EXPECT_EQ(format_count(1'234'567), "1,234,567");
    EXPECT_EQ(format_count(1, "call"), "1 call");
    EXPECT_EQ(format_count(100'000, "call"), "100,000 calls");
    EXPECT_EQ(format_share(0), "0%");
    EXPECT_EQ(format_share(1e-9), "<0.1%");
    EXPECT_EQ(format_share(0.125), "12.5%");
    EXPECT_EQ(format_share(0.99999), ">99.9%");
    EXPECT_EQ(format_share(1), "100%");
    EXPECT_EQ(format_date(1'000'000'000 * second_ns), "2001-09-09 01:46 UTC");
}

TEST(Quantities, RanksAreRanges) {
    const std::vector<Rank> ranks{0, 1, 2, 3, 8, 10, 11, 20};
    EXPECT_EQ(format_ranks(ranks), "ranks 0-3, 8, 10-11, 20");
    EXPECT_EQ(format_rank_list(ranks, 2), "0-3, 8 and 3 more");
    EXPECT_EQ(format_ranks(std::vector<Rank>{5}), "rank 5");
}

TEST(Columns, TextIsCutBetweenCharacters) {
    EXPECT_EQ(display_width("é計a"), 4);
    EXPECT_EQ(shorten("abcdefghi", 9), "abcdefghi");
    EXPECT_EQ(shorten("abcdefghij", 8), "ab...hij");
    EXPECT_EQ(shorten("計算機計算機", 9), "計...機");
    EXPECT_EQ(wrap("one two three abcdefghij", 7), (std::vector<std::string>{"one two", "three", "abcdefg", "hij"}));
}

TEST(Frames, ShowWhatIsKnown) {
    EXPECT_EQ(describe_frame(frame_at("solve", "/src/fft.f90", 12), 80), "solve (fft.f90:12)");
    EXPECT_EQ(describe_frame(frame_at("solve", "", 0, 0x1a2b), 80), "solve (app+0x1a2b)");
    EXPECT_EQ(describe_frame(frame_at("", "", 0, 0x1a2b), 80), "app+0x1a2b");
}

TEST(Frames, LongNamesLoseParametersAndThenTemplateArguments) {
    const Frame frame = frame_at("fft::Plan<std::complex<double>, 3>::run(std::vector<int> const&, int)", "p.hpp", 7);
    EXPECT_EQ(describe_frame(frame, 60), "fft::Plan<std::complex<double>, 3>::run(...) (p.hpp:7)");
    EXPECT_EQ(describe_frame(frame, 40), "fft::Plan<...>::run(...) (p.hpp:7)");
    EXPECT_EQ(describe_frame(frame_at("a_long_namespace::operator<<(Grid)", "p.hpp", 7), 40),
              "a_long_namesp...perator<<(...) (p.hpp:7)");
}

TEST(Page, AlignsATableAndShortensOnlyItsNames) {
    Page page({});
    page.table({{"Host", Column::Kind::name}, {"Bytes"}}, {{{std::string(200, 'n'), "1"}}, {{"b", "1234567"}, {"x"}}});
    EXPECT_EQ(page.text(), "  Host" + std::string(89, ' ') + "Bytes\n" +                                     //
                               "  " + std::string(43, 'n') + "..." + std::string(43, 'n') + "        1\n" +  //
                               "  b" + std::string(90, ' ') + "1234567\n" +                                  //
                               std::string(93, ' ') + "x\n");
}

TEST(Page, BarsUseOnlyWhatTheStyleAllows) {
    EXPECT_EQ(Page({}).bar(0.2, 0.3, 10), "##:::");
    EXPECT_EQ(Page({.unicode = true}).bar(0.5, 7, 4), "██░░");
}

}  // namespace
}  // namespace a2ascope
