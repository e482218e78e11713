#include "view/views.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "analysis/random_calls.hpp"
#include "view/archive.hpp"

namespace a2ascope {
namespace {

using nlohmann::json;

struct ViewedJob {
    explicit ViewedJob(const Profile& profile) : summary(profile) {}

    json ask(const Query& query) { return json::parse(views.answer(query)); }

    Summary summary;
    Views views{summary, {}, "job"};
};

std::vector<std::uint64_t> expanded(const std::vector<std::uint64_t>& runs) {
    std::vector<std::uint64_t> cells;
    for (std::size_t run = 0; run < runs.size(); run += 2) cells.insert(cells.end(), runs[run + 1], runs[run]);
    return cells;
}

TEST(RanksView, AgreesWithADenseSum) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t size = pick(1, 9);
        const std::vector<CallsToAdd> all = random_calls(size);
        ProfileBuilder job(size);
        for (RankInfo& rank : job.profile.ranks) rank.host = std::string(pick(0, 3), 'n');
        std::map<std::uint64_t, std::uint64_t> messages_by_class;
        for (const CallsToAdd& calls : all) {
            job.add(calls);
            for (const auto& row : calls.bytes) {
                for (const std::uint64_t bytes : row) messages_by_class[std::bit_floor(bytes)] += calls.calls;
            }
        }
        const Dense sum = dense_sum(size, all);
        const json view = ViewedJob(job.profile).ask({"ranks"});

        for (Rank rank = 0; rank < size; ++rank) {
            const std::string& host = job.profile.ranks[rank].host;
            std::map<std::string, std::uint64_t> expected;
            for (Rank peer = 0; peer < size; ++peer) {
                const bool is_local = !host.empty() && host == job.profile.ranks[peer].host;
                expected["sent"] += sum[rank][peer];
                expected["received"] += sum[peer][rank];
                expected["sent_on_node"] += is_local ? sum[rank][peer] : 0;
                expected["received_on_node"] += is_local ? sum[peer][rank] : 0;
            }
            for (const auto& entry : expected) RC_ASSERT(view[entry.first][rank].get<std::uint64_t>() == entry.second);
        }
        messages_by_class.erase(0);
        std::map<std::uint64_t, std::uint64_t> shown;
        for (const json& size_class : view["sizes"]) {
            if (size_class["messages"] != 0) shown[size_class["from_bytes"]] = size_class["messages"];
        }
        RC_ASSERT(shown == messages_by_class);
    }));
}

TEST(TileView, HoldsTheLargestPairOfEachCellAtEveryLevel) {
    constexpr std::uint32_t size = 300;
    Dense bytes = filled(size, 0);
    for (std::uint32_t sender = 0; sender < size; ++sender) {
        for (std::uint32_t receiver = 0; receiver < size; ++receiver) {
            const bool is_flat_corner = sender >= 256 && receiver >= 256;
            bytes[sender][receiver] = is_flat_corner ? 7 : (sender * 31 + receiver * receiver) % 97 / 90 * (sender + 1);
        }
    }
    ProfileBuilder job(size);
    job.add({.bytes = bytes});
    ViewedJob viewed(job.profile);
    const Query tile = Query{"tile"}.with("of", 1);
    EXPECT_EQ(viewed.ask(tile.with("x", 1).with("y", 1)), json({{"flat", 7}}));

    for (const auto& [level, x, y] : {std::array{0U, 0U, 1U}, {0U, 1U, 0U}, {1U, 0U, 0U}, {3U, 0U, 0U}}) {
        const json view = viewed.ask(tile.with("level", level).with("x", x).with("y", y));
        const std::size_t cells = view["cells"];
        std::vector<std::uint64_t> expected(cells * cells);
        for (std::uint32_t sender = 256 * x; sender < std::min(size, (256 * (x + 1)) << level); ++sender) {
            for (std::uint32_t receiver = 256 * y; receiver < std::min(size, (256 * (y + 1)) << level); ++receiver) {
                std::uint64_t& cell = expected[((sender >> level) % 256) * cells + (receiver >> level) % 256];
                cell = std::max(cell, bytes[sender][receiver]);
            }
        }
        EXPECT_EQ(expanded(view["runs"]), expected) << "level " << level;
    }
}

TEST(MapViews, AreRightForAMapThatIsMadeInPartsAndThroughAnOverview) {
    constexpr std::uint32_t size = 1101;
    const auto bytes_of = [](std::uint64_t sender, std::uint64_t receiver) {
        return (std::uint64_t{1} << 42) + (sender * 7919 + receiver * 104729) % 1009;
    };
    Dense bytes = filled(size, 0);
    std::vector<std::uint64_t> received(size);
    std::vector<std::uint64_t> largest(std::size_t{138} * 138);
    for (std::uint32_t sender = 0; sender < size; ++sender) {
        for (std::uint32_t receiver = 0; receiver < size; ++receiver) {
            bytes[sender][receiver] = bytes_of(sender, receiver);
            received[receiver] += 3 * bytes_of(sender, receiver);
            std::uint64_t& cell = largest[sender / 8 * 138 + receiver / 8];
            cell = std::max(cell, 3 * bytes_of(sender, receiver));
        }
    }
    ProfileBuilder job(size);
    job.place_in_blocks(1);
    job.add({.bytes = bytes, .calls = 3});
    ViewedJob viewed(job.profile);
    for (const char* cells : {"", "hosts"}) {
        const Query sum = Query{"axes"}.with("of", "sum").with("cells", cells);
        EXPECT_EQ(viewed.ask(sum)["received"], received);
        EXPECT_EQ(expanded(viewed.ask(sum.renamed("tile").with("level", 3))["runs"]), largest);
    }
}

TEST(CountsView, ShowsWhatAReceiverExpectedWhenThatDiffers) {
    ProfileBuilder job(2);
    job.add({.bytes = {{0, 8}, {0, 0}}, .expected = {{0, 24}, {0, 0}}});
    const json rows = ViewedJob(job.profile).ask({"counts"})["rows"];
    EXPECT_EQ(rows[0]["send"]["runs"], json({{1, 2, 8}}));
    EXPECT_EQ(rows[1]["receive"]["runs"], json({{0, 1, 24}}));
}

TEST(CountsView, GivesEachReceiverItsColumnWhereSendersAreAlike) {
    ProfileBuilder job(4);
    job.add({.bytes = {{5, 0, 7, 7}, {5, 0, 7, 7}, {0, 0, 7, 0}, {0, 0, 7, 0}}});
    const json rows = ViewedJob(job.profile).ask({"counts"})["rows"];
    EXPECT_EQ(rows[0]["receive"]["runs"], json({{0, 2, 5}}));
    EXPECT_EQ(rows[1]["receive"]["runs"], json::array());
    EXPECT_EQ(rows[2]["receive"]["runs"], json({{0, 4, 7}}));
    EXPECT_EQ(rows[3]["receive"]["runs"], json({{0, 2, 7}}));
}

TEST(Archive, ForgetsAChunkThatDoesNotFit) {
    Archive archive;
    archive.add("first", "{}");
    ASSERT_TRUE(archive.seal(1000));
    const std::string sealed = archive.text();
    archive.add("second", "[]");
    archive.mark("done");
    EXPECT_FALSE(archive.seal(sealed.size() + 1));
    EXPECT_EQ(archive.text(), sealed);
    EXPECT_TRUE(archive.has("first"));
    EXPECT_FALSE(archive.has("second") || archive.has("done"));
}

}  // namespace
}  // namespace a2ascope
