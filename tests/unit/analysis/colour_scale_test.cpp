#include "analysis/colour_scale.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "analysis/palette.hpp"
#include "analysis/random_calls.hpp"

namespace a2ascope {
namespace {

using testing::ElementsAre;
using Triple = std::array<double, 3>;
using Vision = std::array<Triple, 3>;

constexpr std::array all_scale_kinds{ScaleKind::decades, ScaleKind::linear, ScaleKind::log, ScaleKind::quantile};

constexpr Vision normal_vision{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
// Machado, Oliveira and Fernandes (2009), on linear RGB: no red, no green and no blue cones.
constexpr std::array<Vision, 3> dichromats{{
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.147}, {0.005, 0.691, 0.304}}},
}};

Triple transformed(const Vision& matrix, const Triple& vector) {
    Triple result{};
    for (std::size_t row = 0; row < 3; ++row) {
        result[row] = std::inner_product(vector.begin(), vector.end(), matrix[row].begin(), 0.0);
    }
    return result;
}

Triple lab_of(Colour colour, const Vision& vision = normal_vision) {
    const auto light = [&](int shift) {
        const double value = (colour >> shift & 0xff) / 255.0;
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    constexpr Vision to_xyz_over_white{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0178, 0.1095, 0.8728}}};
    Triple xyz = transformed(to_xyz_over_white, transformed(vision, {light(16), light(8), light(0)}));
    for (double& t : xyz) t = t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116;
    return {116 * xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])};
}

double difference_between(const Triple& a, const Triple& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

Distribution once_each(const std::vector<std::uint64_t>& values) {
    std::vector<ValueCount> counts;
    counts.reserve(values.size());
    for (const std::uint64_t value : values) counts.push_back({value, 1});
    return distribution_of(counts);
}

/// Enough values for round ticks.
Distribution spread_over(std::uint64_t least, std::uint64_t most) {
    return once_each({least, least + 1, least + 2, least + 3, most});
}

std::vector<std::string> tick_labels(const ColourScale& scale) {
    std::vector<std::string> labels;
    labels.reserve(scale.ticks.size());
    for (const LegendTick& tick : scale.ticks) labels.push_back(tick.label);
    return labels;
}

TEST(Palette, FallsEvenlyInLightnessToBlack) {
    const std::vector<Colour>& colours = heat_palette();
    EXPECT_EQ(std::set(colours.begin(), colours.end()).size(), 256);
    EXPECT_EQ(colours.back(), 0);
    const double first = lab_of(colours.front())[0];
    EXPECT_GT(first, 90);
    for (std::size_t index = 1; index < 256; ++index) {
        EXPECT_NEAR(lab_of(colours[index])[0], first * static_cast<double>(255 - index) / 255, 0.3) << index;
        EXPECT_LT(difference_between(lab_of(colours[index]), lab_of(colours[index - 1])), 2.3) << index;
    }
}

TEST(Palette, KeepsItsOrderAndStandsOutFromWhiteForColourBlindReaders) {
    const std::vector<Colour>& colours = heat_palette();
    EXPECT_GT(difference_between(lab_of(colours.front()), lab_of(empty_cell_colour)), 40);
    for (const Vision& vision : dichromats) {
        EXPECT_GT(difference_between(lab_of(colours.front(), vision), lab_of(empty_cell_colour, vision)), 12);
        for (std::size_t index = 8; index < 256; ++index) {
            EXPECT_LT(lab_of(colours[index], vision)[0], lab_of(colours[index - 8], vision)[0] - 1.4) << index;
        }
    }
}

TEST(ColourScale, NamesAreReadInAnyCase) {
    for (const ScaleKind kind : all_scale_kinds) EXPECT_EQ(parse_scale(scale_name(kind)), kind);
    EXPECT_EQ(parse_scale("Log"), ScaleKind::log);
    EXPECT_THROW(parse_scale("logarithmic"), Error);
}

TEST(ColourScale, FixedLogIsExactAtPowersOfTwo) {
    const ColourScale scale = make_scale(ScaleKind::log, false, {});
    for (const auto& [bytes, index] : std::map<std::uint64_t, std::size_t>{{1, 0},
                                                                           {2, 11},
                                                                           {31, 62},
                                                                           {32, 63},
                                                                           {1023, 126},
                                                                           {1024, 127},
                                                                           {32767, 190},
                                                                           {32768, 191},
                                                                           {1048575, 254},
                                                                           {1048576, 255},
                                                                           {UINT64_MAX, 255}}) {
        EXPECT_EQ(scale.index_of(bytes), index) << bytes;
    }
}

TEST(ColourScale, FittedEdgesThatAreWholeNumbersAreExact) {
    EXPECT_EQ(make_scale(ScaleKind::log, true, once_each({10, 1000})).edges[128], 100);
    EXPECT_EQ(make_scale(ScaleKind::log, true, once_each({27, 2187})).edges[192], 729);
    EXPECT_EQ(make_scale(ScaleKind::log, true, once_each({1, 1ULL << 32})).edges[248], 1ULL << 31);
    EXPECT_EQ(make_scale(ScaleKind::linear, true, once_each({1, (1ULL << 63) + 1})).edges[255], (255ULL << 55) + 1);
}

TEST(ColourScale, OneValueGetsOneStrongColour) {
    for (const ScaleKind kind : {ScaleKind::linear, ScaleKind::log, ScaleKind::quantile}) {
        const ColourScale scale = make_scale(kind, true, {{8192, 64}});
        EXPECT_EQ(scale.colours.size(), 1);
        EXPECT_NEAR(lab_of(scale.colour_of(8192))[0], 50, 10);
        EXPECT_THAT(tick_labels(scale), ElementsAre("8 KiB"));
    }
}

TEST(ColourScale, QuantileGivesTiesTheMiddleOfTheirShare) {
    const ColourScale scale = make_scale(ScaleKind::quantile, false, {{8, 500}, {64, 499}, {1 << 20, 1}});
    EXPECT_EQ(scale.index_of(8), 64);
    EXPECT_EQ(scale.index_of(64), 191);
    EXPECT_EQ(scale.index_of(1 << 20), 255);
    EXPECT_THAT(tick_labels(scale), ElementsAre("8 B", "64 B", "1 MiB"));
}

TEST(ColourScale, TicksAreRound) {
    const auto labels = [](ScaleKind kind, const Distribution& values) {
        return tick_labels(make_scale(kind, true, values));
    };
    EXPECT_THAT(labels(ScaleKind::log, {}), ElementsAre("1 B", "16 B", "256 B", "4 KiB", "64 KiB", "≥ 1 MiB"));
    EXPECT_THAT(labels(ScaleKind::linear, {}), ElementsAre("1 B", "256 KiB", "512 KiB", "768 KiB", "≥ 1 MiB"));
    EXPECT_THAT(labels(ScaleKind::log, spread_over(300, 5000)), ElementsAre("512 B", "1 KiB", "2 KiB", "4 KiB"));
    EXPECT_THAT(labels(ScaleKind::linear, spread_over(700'000, 1'600'000)),
                ElementsAre("768 KiB", "1 MiB", "1.25 MiB", "1.5 MiB"));
    EXPECT_THAT(labels(ScaleKind::log, spread_over(1'290'000, 1'500'000)),
                ElementsAre("1.25 MiB", "1.30 MiB", "1.35 MiB", "1.40 MiB"));
    EXPECT_THAT(labels(ScaleKind::log, once_each({1 << 20, (1 << 20) + 8})), ElementsAre("1,048,576 B", "1,048,584 B"));
}

/// Narrow or wide, small or up to 2^63, with or without heavy ties.
Distribution random_distribution() {
    const auto below_power = [](std::uint32_t bits) {
        return (std::uint64_t{pick(0, UINT32_MAX - 1)} << 32 | pick(0, UINT32_MAX - 1)) >> (64 - bits);
    };
    const std::uint64_t least = 1 + below_power(pick(1, 62));
    const std::uint32_t range_bits = pick(1, 62);
    std::vector<ValueCount> counts(pick(1, 3) == 1 ? pick(1, 4) : pick(5, 40));
    for (ValueCount& count : counts)
        count = {least + below_power(range_bits), 1 + below_power(pick(1, 3) == 1 ? 38 : 3)};
    return distribution_of(counts);
}

TEST(ColourScale, AnyValuesGiveOrderedColoursAndAnUncrowdedLegend) {
    EXPECT_TRUE(rc::check([] {
        const Distribution values = random_distribution();
        for (const ScaleKind kind : all_scale_kinds) {
            const ColourScale scale = make_scale(kind, true, values);
            RC_ASSERT(scale.edges.size() == scale.colours.size() && scale.edges.front() == 1);
            RC_ASSERT(std::ranges::is_sorted(scale.edges));
            RC_ASSERT(scale.colour_of(0) == empty_cell_colour);
            if (values.size() > 1 && (kind == ScaleKind::linear || kind == ScaleKind::log)) {
                RC_ASSERT(scale.index_of(values.front().value) == 0U);
                RC_ASSERT(scale.index_of(values.back().value) == 255U);
            }
            const std::vector<std::string> labels = tick_labels(scale);
            RC_ASSERT(std::set(labels.begin(), labels.end()).size() == labels.size());
            RC_ASSERT(labels.size() >= std::min<std::size_t>(values.size(), 2));
            RC_ASSERT(scale.ticks.front().position >= 0 && scale.ticks.back().position <= 1);
            for (std::size_t tick = 1; tick < labels.size(); ++tick) {
                RC_ASSERT(scale.ticks[tick].position - scale.ticks[tick - 1].position > 1.0 / 12);
            }
        }
    }));
}

TEST(Distribution, BuilderLosesNothingWhenItCompacts) {
    constexpr std::uint64_t distinct = 200'000;
    DistributionBuilder builder;
    for (std::uint64_t step = 0; step < 6 * distinct; ++step) builder.add({1 + step % distinct, 2});
    const Distribution values = builder.take();
    ASSERT_EQ(values.size(), distinct);
    EXPECT_TRUE(std::ranges::is_sorted(values, {}, &ValueCount::value));
    EXPECT_TRUE(std::ranges::all_of(values, [](const ValueCount& count) { return count.cells == 12; }));
}

}  // namespace
}  // namespace a2ascope
