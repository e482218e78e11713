#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "convert/call_table.hpp"
#include "profile_builder.hpp"
#include "view/views.hpp"

namespace a2ascope {
namespace {

/// Three communicators whose calls are interleaved in time, and stored one after the other in small blocks.
class StoredJob {
public:
    explicit StoredJob(std::uint32_t calls_each) {
        std::mt19937_64 random(calls_each);
        for (std::uint32_t size = 1; size <= 3; ++size) {
            std::vector<Rank> ranks(size);
            std::iota(ranks.begin(), ranks.end(), 0);
            Call call{builder.add({.ranks = ranks, .bytes = filled(size, 8), .calls = calls_each}), size};
            for (; call.number < calls_each; ++call.number) {
                call.last_arrival_ns = 100 * call.number + random() % 150;
                std::vector<Sample> samples(size);
                for (Sample& sample : samples) sample = {random() % 50, random() % 9 == 0 ? no_time : random() % 999};
                if (call.number % 97 == 0) blocks.emplace_back();
                blocks.back().add(call, samples);
            }
        }
        summary.emplace(builder.profile);
        const auto read = [this](std::size_t index, CallBlock& block) { block = blocks[index]; };
        views.emplace(*summary, StoredBlocks{blocks.size(), read}, "job");
        exported.emplace(*summary, [this](const auto& visit) { std::ranges::for_each(blocks, visit); });
    }

    nlohmann::json ask(const Query& query) { return nlohmann::json::parse(views->answer(query)); }

    ProfileBuilder builder{3};
    std::vector<CallBlock> blocks;
    std::optional<Summary> summary;
    std::optional<Views> views;
    std::optional<CallTable> exported;
};

TEST(CallView, HasTheNumberAndTimesOfTheExport) {
    StoredJob job(250);
    ASSERT_EQ(job.exported->calls().size(), 750);
    std::uint32_t id = 0;
    for (const CallTable::Entry& call : job.exported->calls()) {
        nlohmann::json durations;
        for (const Sample& sample : job.exported->samples(call)) {
            durations.push_back(sample.duration_ns == no_time ? nlohmann::json() : nlohmann::json(sample.duration_ns));
        }
        const nlohmann::json view = job.ask(Query{"call"}.with("id", id++));
        EXPECT_EQ(view["kind"], call.kind);
        EXPECT_EQ(view["duration_ns"], durations);
    }
}

TEST(CallsView, ListsTheLongestFirstOnEveryPage) {
    StoredJob job(18'000);
    std::vector<std::pair<std::int64_t, std::uint32_t>> expected;
    for (const CallTable::Entry& call : job.exported->calls()) {
        std::int64_t longest = 0;
        for (const Sample& sample : job.exported->samples(call)) {
            if (sample.duration_ns != no_time)
                longest = std::max(longest, static_cast<std::int64_t>(sample.duration_ns));
        }
        expected.emplace_back(-longest, expected.size());
    }
    std::ranges::sort(expected);
    for (const std::size_t page : {0U, 1U, 255U, 256U, 269U, 270U, 4'000'000'000U}) {
        std::vector<std::uint32_t> ids;
        for (std::size_t row = 200 * page; row < std::min(200 * page + 200, expected.size()); ++row) {
            ids.push_back(expected[row].second);
        }
        EXPECT_EQ(job.ask(Query{"calls"}.with("order", "longest").with("page", page))["id"], ids) << "page " << page;
    }
}

}  // namespace
}  // namespace a2ascope
