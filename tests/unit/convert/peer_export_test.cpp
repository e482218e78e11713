#include "convert/peer_export/peer_export.hpp"

#include <gmock/gmock.h>

#include "analysis/random_calls.hpp"
#include "analysis/world_matrix.hpp"
#include "convert/export_folder.hpp"
#include "convert/import/import.hpp"
#include "store/profile_file.hpp"

namespace a2ascope {
namespace {

/// The builder's communicators are in reverse order, so their lead is their highest rank.
class PeerExport : public InExportFolder {
protected:
    void add_call(const CallsToAdd& calls, std::uint64_t last_arrival_ns, std::vector<Sample> samples = {}) {
        const std::uint32_t kind = job.add(calls);
        if (samples.empty()) samples = samples_taking(calls.bytes.size(), 1);
        block.add({kind, job.profile.kinds[kind].group, block.calls.size(), last_arrival_ns}, samples);
    }
    std::vector<std::string> write_files() {
        std::filesystem::remove_all(folder / "out");
        return write_peer_files(folder / "out", source, Summary(job.profile), [&](const auto& visit) { visit(block); });
    }

    ProfileBuilder job{3};
    CallBlock block;
};

TEST_F(PeerExport, FilesAreInCommunicatorOrderAndHeatMapsInWorldRanks) {
    job.place_in_blocks(2);
    job.profile.run.job_id = "77.server";
    add_call({.ranks = {0, 2}, .bytes = {{0, 200}, {1024, 8}}}, 10'000, {{2500, 1'000'000'499}, {0, 400}});
    job.profile.kinds[0].send_type_sizes = job.row({4, 8});
    job.profile.kinds[0].receive_type_sizes = job.row({2, 16});  // 16 does not divide 200.
    EXPECT_THAT(write_files(), testing::IsEmpty());

    const std::string head =
        "# Raw counters\n\nNumber of ranks: 2\nDatatype size: 8\nAlltoallv calls 0-0\nCount: 1 calls - "
        "0\n\n\nBEGINNING DATA\n";
    const std::string version = "FORMAT_VERSION: 9\n\n";
    EXPECT_EQ(read("out/send-counters.job0.rank2.txt"), head + "Rank(s) 0: 1 128 \nRank(s) 1: 25 0 \nEND DATA\n");
    EXPECT_EQ(read("out/recv-counters.job0.rank2.txt"), head + "Rank(s) 0: 1 25 \nRank(s) 1: 128 0 \nEND DATA\n");
    EXPECT_EQ(read("out/alltoallv_execution_times.rank2_comm0_job77.md"), version + "# Call 0\n0.000000\n1.000000\n\n");
    EXPECT_EQ(read("out/alltoallv_late_arrival_times.rank2_comm0_job77.md"),
              version + "# Call 0\n0.000000\n0.000003\n\n");
    EXPECT_THAT(read("out/alltoallv_locations_comm0_rank2.md"),
                testing::EndsWith("ranks: 2, 0\nPIDs: 0, 0\nHostnames:\n\tRank 0: node1\n\tRank 1: node0\n"));
    EXPECT_THAT(read("out/alltoallv_backtrace_rank2_trace0.md"),
                testing::HasSubstr("\n/opt/app(main+0x10) [0x10]\n\n"));
    EXPECT_EQ(read("out/alltoallv_heat-map.rank2-send.md"),
              version + "# Call 0:\nRank 0: 200 bytes\nRank 2: 1032 bytes\n\n");
    EXPECT_EQ(read("out/heat-map-recv.md"), version + "Rank 0: 1024 bytes\nRank 2: 208 bytes\n");
    EXPECT_EQ(read("out/alltoallv_hosts-heat-map.rank2-send.md"),
              version + "Host node0: 200 bytes\nHost node1: 1032 bytes\n");
    EXPECT_EQ(read("out/rankfile.txt"), "Total of 2 nodes\nHost node0 - 2 ranks: 0-1\nHost node1 - 1 ranks: 2\n");
    EXPECT_THAT(read("out/stats-job0-rank2.md"), testing::HasSubstr("1/4 of all messages are large"));
    EXPECT_EQ(read("out/bin.job0.rank2_0-200.txt") + read("out/bin.job0.rank2_200-1024.txt") +
                  read("out/bin.job0.rank2_1024-2048.txt") + read("out/bin.job0.rank2_4096+.txt"),
              "2\n1\n1\n0\n");
}

TEST_F(PeerExport, ALeadCountsItsCallsInItsOwnOrder) {
    // Rank 1 leaves the first call long before rank 2 arrives, and leads another in between.
    add_call({.ranks = {1, 2}, .bytes = filled(2, 0)}, 9000, {{8000, 10}, {0, 10}});
    add_call({.ranks = {0, 1}, .bytes = filled(2, 4)}, 2000);
    write_files();
    EXPECT_THAT(read("out/send-counters.job0.rank1.txt"), testing::HasSubstr("calls 0-0\nCount: 1 calls - 1\n"));
    EXPECT_THAT(read("out/profile_alltoallv_job0.rank1.md"), testing::HasSubstr("Alltoallv calls = 2 (limit"));
    EXPECT_THAT(read("out/patterns-job0-rank1.md"),
                testing::HasSubstr("(1/1 alltoallv calls)\n\nAlltoallv calls: 1\n"));
}

TEST_F(PeerExport, AlltoallHasItsOwnLayoutOnlyWhenAlone) {
    add_call({.operation = {Collective::alltoall}, .bytes = filled(3, 6)}, 1000);
    EXPECT_THAT(write_files(), testing::IsEmpty());
    EXPECT_THAT(read("out/send-counters.job0.rank2.txt"), testing::AllOf(testing::HasSubstr("\nAlltoall calls 0-0\n"),
                                                                         testing::HasSubstr("\nRank(s) 0-2: 6 \n")));
    EXPECT_THAT(read("out/alltoall_execution_times.rank2_comm0_job0.md"), testing::HasSubstr("# Call 0\n"));

    add_call({.bytes = filled(3, 5)}, 2000);
    EXPECT_THAT(write_files(), testing::ElementsAre(testing::HasSubstr("calls of MPI_Alltoall are written")));
    EXPECT_THAT(read("out/send-counters.job0.rank2.txt"),
                testing::AllOf(testing::HasSubstr("0-2: 6 6 6 \n"), testing::HasSubstr("0-2: 5 5 5 \n")));
}

TEST_F(PeerExport, NoTimeIsMadeUpForARankThatDidNotRecord) {
    add_call({.ranks = {0, 1}, .bytes = {{1, 2}, {0, 0}}, .unrecorded = {1}}, 1000, {{0, 10}, {}});
    add_call({.ranks = {0, 1}, .bytes = filled(2, 1)}, 2000);
    EXPECT_THAT(write_files(), testing::ElementsAre(testing::HasSubstr("leave out 1 call ")));
    EXPECT_EQ(read("out/alltoallv_execution_times.rank1_comm0_job0.md"),
              "FORMAT_VERSION: 9\n\n# Call 1\n0.000000\n0.000000\n\n");
    EXPECT_THAT(read("out/send-counters.job0.rank1.txt"), testing::HasSubstr("Rank(s) 0: 0 0 \nRank(s) 1: 2 1 \n"));
}

TEST_F(PeerExport, TheSummaryListsAPatternForEachDegreeThatIsNToN) {
    add_call({.bytes = {{1, 0, 0}, {1, 0, 0}, {0, 0, 0}}}, 1000);
    write_files();
    EXPECT_EQ(read("out/patterns-summary-job0-rank2.md"), "Nothing special detected; no summary");

    add_call({.bytes = {{1, 1, 0}, {1, 0, 1}, {0, 1, 0}}}, 2000);
    write_files();
    const std::string entry =
        "## Pattern #0 (1/2 alltoallv calls)\n\nAlltoallv calls: 1\n\n"
        "1 ranks sent to 1 other ranks\n\n2 ranks sent to 2 other ranks\n\n"
        "1 ranks recv'd from 1 other ranks\n\n2 ranks recv'd from 2 other ranks\n\n\n";
    EXPECT_EQ(read("out/patterns-summary-job0-rank2.md"), "\n# N to n patterns\n\n" + entry + entry);
}

TEST_F(PeerExport, WhatReceiversExpectedIsKept) {
    add_call({.ranks = {0, 1}, .bytes = {{1, 2}, {3, 4}}, .expected = {{1, 9}, {3, 4}}}, 1000);
    write_files();
    EXPECT_THAT(read("out/recv-counters.job0.rank1.txt"), testing::HasSubstr("Rank(s) 0: 4 9 \nRank(s) 1: 3 1 \n"));
}

TEST_F(PeerExport, ImportingGivesTheSameCallsBack) {
    EXPECT_TRUE(rc::check([&] {
        const std::uint32_t ranks = pick(1, 7);
        job = ProfileBuilder(ranks);
        block.clear();
        std::vector<CallsToAdd> all = random_calls(ranks);
        for (CallsToAdd& calls : all) {
            calls.calls = 1;
            add_call(calls, 1000 * (block.calls.size() + 1));
            job.profile.kinds.back().send_type_sizes =
                job.row(std::vector<std::uint64_t>(calls.ranks.size(), pick(0, 4)));
        }
        for (Group& group : job.profile.groups) {
            for (std::uint32_t index = 1; index < group.ranks.size(); ++index)
                std::swap(group.ranks[index], group.ranks[pick(0, index)]);
        }
        write_files();

        File file = File::in_memory();
        import_folder(folder / "out", file);
        const ProfileFile imported(std::move(file));
        const Summary summary(imported.profile());
        Dense sum;
        for (const std::string& row : sum_of_patterns(summary.profile, summary.patterns).rows)
            sum.push_back(expand_row(row, ranks));
        RC_ASSERT(sum == dense_sum(ranks, all));
        RC_ASSERT(summary.operations.at(0).usage.calls == all.size());
        RC_ASSERT(summary.findings.mismatches.empty());
    }));
}

}  // namespace
}  // namespace a2ascope
