#include <gmock/gmock.h>

#include "measure/amounts.hpp"
#include "measure/bench.hpp"
#include "measure/exchanges.hpp"

namespace a2ascope {
namespace {

TEST(Amounts, AreReadAsPeopleTypeThem) {
    EXPECT_EQ(parse_bytes("4096"), 4096U);
    EXPECT_EQ(parse_bytes("64k"), 65'536U);
    EXPECT_EQ(parse_bytes(" 1.5 MiB"), 1'572'864U);
    EXPECT_EQ(parse_bytes("2MB"), 2'000'000U);
    for (const char* text : {"0.01", "1%", "1/100", "1e-2"}) EXPECT_DOUBLE_EQ(parse_factor(text), 0.01);
    EXPECT_DOUBLE_EQ(parse_duration("2min").count(), 120);
    EXPECT_EQ(parse_count("010", 1, 10), 10U);
    for (const char* text : {"", "K", "-1", "1,5M", "2T", "nan", "0.2"}) EXPECT_THROW(parse_bytes(text), Error) << text;
    for (const char* text : {"0", "-1", "1/0", "inf", "half"}) EXPECT_THROW(parse_factor(text), Error) << text;
    for (const char* text : {"0", "11", "1.5", "-1", ""}) EXPECT_THROW(parse_count(text, 1, 10), Error) << text;
}

/// `count` times that fall in steps of 10 to `least_ns`.
TimeDistribution times_from(std::uint64_t least_ns, std::uint64_t count) {
    std::vector<std::uint64_t> times_ns;
    while (count-- > 0) times_ns.push_back(least_ns + 10 * count);
    return distribution_of(times_ns);
}

TEST(TimeDistribution, HasPercentilesAndTheMediansInterval) {
    // Tables of the sign test give the 40th and 61st of 100 values.
    const auto halfway_from = [](std::uint64_t below) { return testing::AnyOf(below, below + 1); };
    EXPECT_THAT(times_from(10, 100), testing::FieldsAre(100, 50'500, 505, 10, halfway_from(59), 505, halfway_from(950),
                                                        990, 1000, 400, 610));
    EXPECT_THAT(times_from(7, 1), testing::FieldsAre(1, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7));
    EXPECT_TRUE(medians_differ(times_from(10, 100), times_from(230, 100)));
    EXPECT_FALSE(medians_differ(times_from(10, 100), times_from(200, 100)));
    EXPECT_FALSE(medians_differ(times_from(10, 5), times_from(9000, 5)));
}

std::string verdict(std::size_t host_count, std::uint64_t slow_ns) {
    BenchResult result;
    result.rank_count = 2;
    result.host_count = host_count;
    result.nodes = consecutive_nodes(2, 2);
    const auto traffic = [&](const Dense& bytes) {
        return traffic_of(step_of(exchange_of_world(rows_of(bytes))), result.nodes);
    };
    result.steps = {{"lopsided", 11, traffic({{0, 200}, {0, 0}}), times_from(slow_ns - 50, 11)},
                    {"even", 11, traffic({{0, 100}, {100, 0}}), times_from(950, 11)}};
    std::istringstream words(text_bench(result, {}));
    std::string text;
    for (std::string word; words >> word;) text += word + " ";
    return text;
}

TEST(BenchText, ClaimsOnlyWhatTheTimesShow) {
    const auto has = [](const char* text) { return testing::HasSubstr(text); };
    EXPECT_THAT(verdict(2, 2190), AllOf(has("lopsided took 2.19 times as long as even."),
                                        has("200 B, against 100 B, which predicts 2.00"), has("The times follow")));
    EXPECT_THAT(verdict(2, 1010), AllOf(has("cannot tell from noise"), has("do not follow")));
    EXPECT_THAT(verdict(1, 2000), AllOf(has("no link was crossed"), Not(has("The times follow"))));
}

}  // namespace
}  // namespace a2ascope
