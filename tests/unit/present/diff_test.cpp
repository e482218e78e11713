#include "present/diff.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "compared_runs.hpp"

namespace a2ascope {
namespace {

/// B keeps the exchange on one host and halves its time, and adds a barrier.
class Diff : public testing::Test {
protected:
    Diff() {
        a.place_in_blocks(1);
        a.add_calls({.bytes = filled(2, 256)}, steady(2 * millisecond_ns));
        b.add_calls({.bytes = filled(2, 256), .stacks = {{frame_at("main", "/src/app.c", 14)}}},
                    steady(millisecond_ns));
        b.add_calls({.operation = {Collective::barrier}}, {1000});
    }

    std::string text() const { return text_diff(ComparedRuns(a, b, top).comparison, paths); }
    nlohmann::json json() const {
        std::ostringstream out;
        write_json_diff(out, ComparedRuns(a, b, top).comparison, paths);
        return nlohmann::json::parse(out.str());
    }

    TimedRun a{2};
    TimedRun b{2};
    RunPaths paths{"before.a2a", "after.a2a"};
    std::size_t top = 10;
};

TEST_F(Diff, TextShowsBothRunsAndTheChange) {
    EXPECT_THAT(text(), testing::HasSubstr("The calls take less time in B: -50%, but their number differs"));
    EXPECT_THAT(text(), testing::ContainsRegex("MPI_Alltoallv +A1 +100 +200 ms +0 s +100 KiB +50.0 KiB\n"
                                               " +B1 +100 +100 ms -50% +0 s = +100 KiB = +0 B -100%\n"
                                               " +in +main \\(app.c:14\\)\n"
                                               " +MPI_Barrier +B2 +1 +1.00 us +0 s +0 B +-\n +only in B\n"));
    EXPECT_THAT(text(), testing::HasSubstr("Call sites: 1 in both, 1 only in B"));
}

TEST_F(Diff, JsonHasNullForWhatIsNotThere) {
    const nlohmann::json sites = json().at("call_sites");
    EXPECT_EQ(sites.at(0).at("a"),
              nlohmann::json::parse(R"({"id": 1, "function": "main", "file": "/src/app.c", "line": 10,
        "calls": 100, "time_per_rank_ns": 200000000, "wait_per_rank_ns": 0, "bytes": 102400, "off_node_bytes": 51200})"));
    EXPECT_EQ(sites.at(0).at("change").at("time_per_rank_ns"), "lower");
    EXPECT_EQ(sites.at(1).at("a"), nullptr);
    EXPECT_EQ(sites.at(1).at("b").at("off_node_bytes"), nullptr);

    top = 1;
    EXPECT_EQ(json().at("call_sites").size(), 1U);
    EXPECT_EQ(json().at("call_site_count"), 2);
}

TEST_F(Diff, AJobThatStoppedEarlyIsNoGain) {
    b.profile.ranks[1].state = RankState::stopped;
    EXPECT_THAT(text(), testing::HasSubstr("!! B is INCOMPLETE"));
    EXPECT_THAT(text(), testing::Not(testing::HasSubstr("less time")));
}

TEST_F(Diff, RecordingLessIsNoGain) {
    b.profile.run.recorded_operations = parse_operations("all-to-all");
    EXPECT_EQ(json().at("caveats").at(0).at("kind"), "recorded-operations");
    EXPECT_THAT(text(), testing::Not(testing::HasSubstr("less time")));
}

TEST_F(Diff, TimesArePerRankWhenJobsDifferInSize) {
    b = TimedRun(4);
    b.add_calls({.bytes = filled(4, 64)}, steady(2 * millisecond_ns));
    EXPECT_THAT(text(), testing::HasSubstr("A has 2 ranks and B has 4."));
    EXPECT_THAT(text(), testing::HasSubstr("The calls take the same time"));
}

TEST_F(Diff, LargeNumbersAndLongNamesKeepTheirColumns) {
    for (TimedRun* run : {&a, &b}) {
        run->add({.operation = {Collective::neighbor_alltoallw, Form::persistent},
                  .bytes = filled(2, 3 << 20),
                  .calls = 12'345'678,
                  .samples = samples_with_late(2, 0, run == &a ? 50'000 : 1000),
                  .stacks = {{frame_at(std::string(300, 'f'), "/src/app.c", 1)}}});
    }
    EXPECT_THAT(text(),
                testing::ContainsRegex("B +12,345,678 +6.17 s [-~0-9%]+ +6.17 s [-~0-9%]+ +141 TiB = +0 B -100%\n"));
    std::istringstream lines(text());
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100U) << line;
}

}  // namespace
}  // namespace a2ascope
