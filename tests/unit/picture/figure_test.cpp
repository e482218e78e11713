#include <gmock/gmock.h>

#include "analysis/random_calls.hpp"
#include "picture/base64.hpp"
#include "picture/picture.hpp"

namespace a2ascope {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// Every pair exchanges 8 bytes, but for one large message from a third of the way to the last rank.
struct PlottedJob {
    template <class HostOf>
    PlottedJob(std::uint32_t size, HostOf&& host_of) {
        ProfileBuilder job(size);
        for (Rank rank = 0; rank < size; ++rank) {
            job.profile.ranks[rank].host = host_of(rank);
            RowBuilder row;
            row.append(8, size - 1);
            row.append(rank == size / 3 ? 1 << 30 : 8);
            matrix.rows.emplace_back(row.finish());
        }
        hosts = map_hosts(job.profile);
    }

    Drawing draw(bool by_host = false, int pixels = default_map_pixels, const Caption& caption = {}) const {
        const HeatMap map = by_host ? map_by_host(matrix, hosts) : map_by_rank(matrix, hosts);
        return lay_out({map, hosts, make_scale(ScaleKind::log, true, map_distribution(map)), caption, pixels}, Font());
    }

    WorldMatrix matrix;
    HostMap hosts;
};

std::vector<std::string> words_of(const Drawing& drawing) {
    std::vector<std::string> words;
    words.reserve(drawing.texts.size());
    for (const Text& text : drawing.texts) words.push_back(text.text);
    return words;
}

/// The pixels that the font really inks.
Area inked_area(const Text& text, const Font& font) {
    Area area{INT_MAX, INT_MAX, INT_MIN, INT_MIN};
    font.draw(text, [&](int x, int y, double) {
        area = {std::min(area.left, x), std::min(area.top, y), std::max(area.right, x + 1),
                std::max(area.bottom, y + 1)};
    });
    return area;
}

TEST(Figure, NoTextTouchesAnotherOrTheEdge) {
    const Font font;
    EXPECT_TRUE(rc::check([&] {
        const std::uint32_t size = pick(1, 1U << pick(1, 11));
        const std::uint32_t count = pick(1, 1U << pick(0, 7));
        const bool in_blocks = pick(0, 2) > 0;
        const std::string stem(pick(1, 4) > 1 ? 3 : 40, 'w');
        const PlottedJob job(size,
                             [&](Rank rank) { return stem + std::to_string(in_blocks ? rank / count : rank % count); });
        const Caption caption{std::string(pick(1, 99), 'W'), {"one", "two"}, "quantile scale", {"note"}};
        const Drawing drawing = job.draw(pick(0, 2) == 0, min_map_pixels, caption);
        std::vector<Area> taken;
        for (const Text& text : drawing.texts) {
            RC_LOG() << text.text << '\n';
            const Area area = inked_area(text, font);
            RC_ASSERT(area.left > drawing.bounds.left && area.right < drawing.bounds.right);
            RC_ASSERT(area.top > drawing.bounds.top && area.bottom < drawing.bounds.bottom);
            RC_ASSERT(std::ranges::all_of(taken, [&](const Area& other) {
                return area.right <= other.left || other.right <= area.left || area.bottom <= other.top ||
                       other.bottom <= area.top;
            }));
            taken.push_back(area);
        }
    }));
}

TEST(Figure, OneLargeMessageAmongSixteenThousandRanksStaysVisible) {
    const Drawing drawing = PlottedJob(16384, [](Rank rank) { return std::to_string(rank / 64); }).draw();
    EXPECT_THAT(words_of(drawing), Contains(HasSubstr("largest of 64 × 64 pairs")));
    const Image& cells = drawing.images.front();
    ASSERT_EQ(cells.area.width(), 1024);
    std::ptrdiff_t black = 0;
    for (int y = 0; y < 1023; ++y) black += std::ranges::count(cells.line(y), 0U);
    EXPECT_EQ(black, 3 * 4);
    EXPECT_EQ(cells.line(1023)[1024 / 3], 0);
}

TEST(Figure, HostsAreNamedWithoutTheirCommonDomain) {
    const auto words = [](const std::string& first, const std::string& second) {
        return words_of(PlottedJob(8, [&](Rank rank) { return rank < 4 ? first : second; }).draw());
    };
    EXPECT_THAT(words("a.site.org", "b.site.org"), Contains("b"));
    EXPECT_THAT(words("a.east", "a.west"), Contains("a.west"));
    EXPECT_THAT(words("10.0.0.1", "10.0.0.1"), Contains("10.0.0.1"));
    EXPECT_THAT(words("a", ""), Contains("unknown"));
    EXPECT_THAT(words("", ""), Not(Contains("unknown")));
}

TEST(Figure, ARoundRobinIsNotPassedOffAsBlocks) {
    const auto words = words_of(PlottedJob(48, [](Rank rank) { return "node" + std::to_string(rank % 4); }).draw());
    EXPECT_THAT(words, Not(Contains("node0")));
    EXPECT_THAT(words, Contains(HasSubstr("Hosts change too often")));
}

TEST(Base64, PadsAsTheStandardDoes) {
    EXPECT_EQ(base64(""), "");
    EXPECT_EQ(base64("f"), "Zg==");
    EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
    EXPECT_EQ(base64({"\0\xff\xfe", 3}), "AP/+");
}

}  // namespace
}  // namespace a2ascope
