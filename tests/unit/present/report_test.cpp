#include "present/report.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "analysis/text.hpp"
#include "present/columns.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

json json_of(const ProfileBuilder& job, const ReportOptions& options = {}) {
    std::ostringstream out;
    write_json_report(out, Summary(job.profile), options);
    return json::parse(out.str());
}

std::string text_of(const ProfileBuilder& job, const ReportOptions& options = {}) {
    return text_report(Summary(job.profile), options);
}

json column(const json& items, const char* key) {
    json values = json::array();
    for (const json& item : items) values.push_back(item.at(key));
    return values;
}

/// The lines that are too wide, are not UTF-8 or hold a control character.
std::vector<std::string> unfit_lines(const std::string& text) {
    std::vector<std::string> unfit;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (display_width(line) > 100 || printable(line) != line) unfit.push_back(line);
    }
    return unfit;
}

/// Two hosts of two ranks. Rank 3 is 30 ms late for each of ten transposes.
ProfileBuilder small_job() {
    const Frame binding{"/lib/libmpi_mpifh.so", "", 1, "mpi_alltoallv_", "", 0};
    const Frame wrapper = frame_at("exchange", "/src/comm.f90", 7);
    ProfileBuilder job(4);
    job.place_in_blocks(2);
    job.profile.run.job_id = "4242";
    job.profile.run.precision_ppm = 10'000;
    job.profile.ranks[2].clock_error_ns = 2000;
    job.profile.point_to_point[1] = {job.row({300, 0, 700}), job.row({1, 0, 2})};
    job.add({.bytes = filled(4, 1024),
             .calls = 10,
             .samples = samples_with_late(4, 3, 30 * millisecond_ns, millisecond_ns),
             .stacks = {{binding, wrapper, frame_at("transpose", "/src/fft.f90", 21)}}});
    job.add({.ranks = {0, 1, 2},
             .bytes = {{0, 1 << 20, 2 << 20}, {0, 0, 0}, {0, 0, 0}},
             .stacks = {{binding, wrapper, frame_at("read_input", "/src/io.f90", 3)}, {frame_at("helper", "h.c", 9)}}});
    return job;
}

TEST(JsonReport, HasTheFiguresOfASmallJob) {
    const json report = json_of(small_job());
    const json wanted = R"({
        "ranks": 4, "complete": true, "command": ["./app"], "job_id": "4242", "elapsed_ns": 1000000000,
        "collective_share": 0.23500075, "precision": 0.01, "findings": [],
        "clock": {"alignment": "offset-and-drift", "error_ns": 2000},
        "operations": [{"name": "MPI_Alltoallv", "calls": 11, "bytes": 3309568, "time_ns": 940003000,
                        "wait_ns": 900000000}],
        "hosts": [{"name": "node0", "ranks": [0, 1], "sent_on_node": 1089536, "received_on_node": 1089536,
                   "sent_off_node": 2138112, "received_off_node": 40960},
                  {"name": "node1", "ranks": [2, 3], "sent_on_node": 40960, "received_on_node": 40960,
                   "sent_off_node": 40960, "received_off_node": 2138112}],
        "late_ranks": [{"rank": 3, "host": "node1", "calls": 10, "times_last": 10, "wait_caused_ns": 900000000}],
        "point_to_point": {"bytes": 1000, "messages": 3}})"_json;
    for (const auto& entry : wanted.items()) EXPECT_EQ(report.at(entry.key()), entry.value()) << entry.key();
    EXPECT_EQ(report["patterns"][1], R"({
        "id": 2, "calls": 1, "bytes_per_call": 3145728, "ranks": 3, "nonzero_pairs": 2, "shape": "one-to-many",
        "min_message_bytes": 1048576, "mean_message_bytes": 1572864, "max_message_bytes": 2097152,
        "time_ns": 3000, "wait_ns": 0, "operations": ["MPI_Alltoallv"]})"_json);

    const json& site = report["call_sites"][1];
    EXPECT_EQ(site["function"], "exchange");
    EXPECT_EQ(column(site["stack"], "line"), json({0, 7, 3}));
    EXPECT_EQ(column(site["other_stacks"], "ranks"), "[[1]]"_json);
    EXPECT_EQ(column(report["rank_details"], "wait_ns"), json({300'000'000, 300'000'000, 300'000'000, 0}));
    EXPECT_EQ(column(report["advice"], "kind"), json({"late-ranks"}));
}

TEST(JsonReport, ListsEverythingUnlessLimited) {
    ProfileBuilder job(1);
    for (std::uint64_t calls = 1; calls <= 1000; ++calls) job.add({.bytes = {{5000 - 4 * calls}}, .calls = calls});
    EXPECT_EQ(json_of(job)["patterns"].size(), 1000);
    EXPECT_THAT(text_of(job), HasSubstr("patterns: 10 of 1,000"));
    // 625 calls of 2,500 bytes move the most, and 375 patterns are heavier.
    EXPECT_EQ(column(json_of(job, {.top = 3, .sort = SortKey::bytes})["patterns"], "id"), json({376, 375, 377}));
}

TEST(JsonReport, KeepsTextExactlyWhereItIsUtf8) {
    ProfileBuilder job(1);
    job.profile.run.command = {"a\"b\\c\n\x1b\x7f é", "caf\xe9"};
    EXPECT_EQ(json_of(job)["command"], json({"a\"b\\c\n\x1b\x7f é", "caf\ufffd"}));
}

TEST(TextReport, ShowsTheFiguresOfASmallJob) {
    const std::string text = text_of(small_job());
    for (const char* line :
         {"4 ranks on 2 hosts, job id 4242", "Collectives take 23.5% of the run",
          "MPI_Alltoallv +11 +3.16 MiB +235 ms +23.5% +95.7%",
          "in +exchange .comm.f90:7.\n +from transpose .fft.f90:21.", "1 +uniform +10 +4 +16.0 KiB +100% +1.00 KiB",
          "2 +one-to-many .* 22.2% +1.00 MiB - 2.00 MiB", "node0 +0-1 +1.04 MiB +2.04 MiB +40.0 KiB",
          "3 +node1 +10 of 10 +225 ms +100%", "within 2.00 us", "sent 0.98 KiB in 3 messages",
          "work that rank 3 does"}) {
        EXPECT_THAT(text, ContainsRegex(line));
    }
    for (const char* absent : {"mpi_alltoallv_", "helper", "INCOMPLETE", "Findings", "unaligned"}) {
        EXPECT_THAT(text, Not(HasSubstr(absent)));
    }
    EXPECT_THAT(text_of(small_job(), {.stacks = true}), ContainsRegex("mpi_alltoallv_.*on rank 1:\n +in +helper"));
}

TEST(TextReport, SaysWhenClocksAreUnaligned) {
    ProfileBuilder job = small_job();
    job.profile.ranks[3].alignment = Alignment::wall_clock;
    EXPECT_THAT(text_of(job), HasSubstr("unaligned"));
}

TEST(Reports, SurviveAnyBytesInAnyName) {
    EXPECT_TRUE(rc::check([] {
        const auto piece = rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                                          rc::gen::element<std::string>("計算機", "\x1b[2J", "<(", ")>", " ", "é"));
        std::string name = "x";
        for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) name += part;
        name.resize(std::min<std::size_t>(name.size(), 300));

        ProfileBuilder job = small_job();
        job.profile.run.command = {name, name};
        job.profile.run.mpi_library = job.profile.run.job_id = job.profile.damage = job.profile.ranks[3].host = name;
        for (Stack& stack : job.profile.stacks) stack.back().function = stack.back().file = name;
        job.profile.stacks[0][1] = {name, name, 1, name, "", 0};
        RC_ASSERT(unfit_lines(text_of(job, {.stacks = *rc::gen::arbitrary<bool>()})) == std::vector<std::string>{});
        RC_ASSERT(json_of(job)["command"].size() == 2U);
    }));
}

TEST(TextReport, OfAHugeJobIsShortAndLosesNoFigure) {
    ProfileBuilder job(16384);
    for (Rank rank = 0; rank < 16384; ++rank)
        job.profile.ranks[rank].host = std::string(60, 'n') + std::to_string(rank % 400);
    job.add_equal_rows(std::vector<std::uint64_t>(16384, 1 << 20));
    job.add({.operation = {Collective::reduce_scatter_block, Form::persistent}, .calls = 1'234'567'890});
    const std::string text = text_of(job);
    EXPECT_THAT(unfit_lines(text), testing::IsEmpty());
    EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 70);
    EXPECT_THAT(text, ContainsRegex("uniform +1 +16,384 +256 TiB +100% +1.00 MiB"));
    EXPECT_THAT(text, ContainsRegex("1,234,567,890 +0 B +20.6 min"));
    EXPECT_THAT(text, ContainsRegex("nnn0 .* 1.64 GiB +654 GiB +654 GiB"));
}

TEST(Findings, SayWhatHappenedToABrokenJob) {
    ProfileBuilder job(5);
    job.profile.ranks[0].state = job.profile.ranks[1].state = RankState::stopped;
    job.profile.ranks[2].state = RankState::gave_up;
    job.profile.ranks[4] = RankInfo{};
    job.profile.damage = "it is cut off";
    job.add({.ranks = {1, 3}, .bytes = {{4, 8}, {4, 4}}, .expected = {{4, 12}, {4, 4}}, .calls = 2});
    job.profile.groups[0].has_outsiders = true;
    job.add({.ranks = {0, 4}, .bytes = {{4, 4}, {0, 0}}, .expected = {{4, 0}, {4, 0}}, .calls = 7, .unrecorded = {4}});
    job.add({.operation = {Collective::barrier}, .ranks = {0, 1, 2}, .unrecorded = {2}, .unfinished = true});

    const json report = json_of(job);
    const json& findings = report["findings"];
    ASSERT_EQ(column(findings, "kind"),
              json({"count-mismatch", "damaged", "incomplete", "missing-ranks", "recording-stopped", "unfinished-call",
                    "partial-calls", "outside-ranks"}));
    const std::vector<std::string> facts{"main (app.c:10): rank 1 sent 8 bytes to rank 3, which expected 12 bytes",
                                         "it is cut off",
                                         "ranks 0-1",
                                         "rank 4",
                                         "rank 2",
                                         "ranks 0-1 had entered it; rank 2",
                                         "7 calls",
                                         "2 calls"};
    for (std::size_t index = 0; index < facts.size(); ++index) {
        EXPECT_THAT(findings[index]["message"].get<std::string>(), HasSubstr(facts[index]));
        EXPECT_EQ(findings[index]["severity"], index == 0 ? "error" : "warning");
    }
    EXPECT_EQ(report["complete"], false);
    EXPECT_EQ(column(report["operations"], "calls"), json({9}));
    EXPECT_EQ(column(report["hosts"], "ranks"), "[[0, 1, 2, 3]]"_json);
    EXPECT_THAT(text_of(job), HasSubstr("INCOMPLETE"));
    EXPECT_THAT(text_of(job), HasSubstr("Not counted: 28 B"));
}

TEST(Reports, ShowWhatIsLeftOfADamagedProfile) {
    ProfileBuilder job = small_job();
    job.profile.stacks.clear();
    job.profile.rank_totals.assign(Operation::count, {});
    job.profile.ranks.assign(4, {});
    EXPECT_THAT(text_of(job, {.stacks = true}), ContainsRegex("MPI_Alltoallv +11 +3.16 MiB"));
    EXPECT_EQ(column(json_of(job)["call_sites"], "stack"), "[[]]"_json);
    EXPECT_EQ(json_of(job)["hosts"], json::array());

    EXPECT_THAT(text_of(ProfileBuilder(2)), HasSubstr("No collective call was recorded."));
}

}  // namespace
}  // namespace a2ascope
