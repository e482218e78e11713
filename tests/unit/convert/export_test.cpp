#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "convert/csv.hpp"
#include "convert/csv_table.hpp"
#include "convert/export_folder.hpp"
#include "convert/matrix_market.hpp"
#include "convert/output_folder.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// While it lives, writes past `bytes` fail, as on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) {
        ::getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() { ::setrlimit(RLIMIT_FSIZE, &before_); }

private:
    rlimit before_{};
};

class Export : public InExportFolder {
protected:
    void SetUp() override {
        job.place_in_blocks(2);
        job.profile.point_to_point[2] = {job.row({0, 40}), job.row({3, 1})};
        const std::uint32_t exchange = job.add(
            {.ranks = {0, 2}, .bytes = {{0, 5}, {7, 1}}, .calls = 2, .samples = samples_with_late(2, 1, 30, 10)});
        const std::uint32_t broadcast = job.add({.operation = {Collective::bcast}, .send_buffers = {8}});
        const std::uint32_t stuck = job.add({.operation = {Collective::barrier}, .unfinished = true});
        block.add({exchange, 1, 0, 100}, samples_with_late(2, 1, 30, 10));
        block.add({exchange, 1, 1, 300}, samples_with_late(2, 1, 30, 10));
        block.add({stuck, 0, 1, 400}, std::vector<Sample>(3));
        block.add({broadcast, 0, 0, 200}, std::vector<Sample>{{50, 4}, {}, {0, no_time}});
    }

    void write(const fs::path& name, std::string_view text) const {
        Output out(folder / name, source);
        out.text(text);
        out.commit();
    }
    void write_tables(const fs::path& name, bool first_pattern_only = false) const {
        const Summary summary(job.profile);
        write_csv_tables(
            folder / name, source, summary, [&](const auto& visit) { visit(block); },
            first_pattern_only ? summary.patterns.data() : nullptr);
    }

    ProfileBuilder job{3};
    CallBlock block;
};

TEST_F(Export, MatrixMarketHasSendersAsRowsFromOne) {
    Output out(folder / "sum.mtx", source);
    write_matrix_market(out, sum_of_patterns(job.profile, number_patterns(Selection(job.profile))), "the sum");
    out.commit();
    EXPECT_THAT(read("sum.mtx"), testing::StartsWith("%%MatrixMarket matrix coordinate integer general\n% the sum\n%"));
    EXPECT_THAT(read("sum.mtx"), testing::EndsWith("bytes\n3 3 3\n1 3 10\n3 1 14\n3 3 2\n"));
}

TEST_F(Export, TablesHoldTheFinishedCallsInOrderOfLastArrival) {
    write_tables("csv");
    EXPECT_EQ(read("csv/calls.csv"),
              "call,operation,communicator,number,pattern,site,ranks,bytes,last_arrival_ns,algorithm\n"
              "0,\"MPI_Alltoallv\",1,0,1,2,2,13,100,\n"
              "1,\"MPI_Bcast\",0,0,,1,3,8,200,\n"
              "2,\"MPI_Alltoallv\",1,1,1,2,2,13,300,\n");
    EXPECT_EQ(read("csv/times.csv"),
              "call,rank,arrival_ns,duration_ns,wait_ns\n"
              "0,0,70,40,30\n0,2,100,10,0\n1,0,150,4,4\n1,1,,,\n1,2,200,,\n2,0,270,40,30\n2,2,300,10,0\n");
    EXPECT_EQ(read("csv/pairs.csv"), "pattern,sender,receiver,bytes\n1,0,2,5\n1,2,0,7\n1,2,2,1\n");
    EXPECT_EQ(read("csv/point_to_point.csv"), "sender,receiver,bytes,messages\n2,0,0,3\n2,1,40,1\n");
    EXPECT_THAT(read("csv/sites.csv"),
                testing::EndsWith("\n2,\"MPI_Alltoallv\",2,26,100,60,\"main\",\"/src/app.c\",10,\"/opt/app\",16\n"));
    EXPECT_THAT(read("csv/ranks.csv"),
                testing::HasSubstr("\n0,\"node0\",\"0\",\"finished\",1000000000,3,1080,60,0,0\n"));
    EXPECT_THAT(read("csv/hosts.csv"), testing::EndsWith("\n\"node0\",2,0,10,0,14\n\"node1\",1,2,14,2,10\n"));
}

TEST_F(Export, TablesCanKeepToOnePattern) {
    write_tables("csv", true);
    EXPECT_THAT(read("csv/times.csv"),
                testing::EndsWith("ns\n0,0,70,40,30\n0,2,100,10,0\n1,0,270,40,30\n1,2,300,10,0\n"));
}

TEST_F(Export, TextStaysTextInASpreadsheet) {
    Output out(folder / "t.csv", source);
    CsvTable(out, "h").row("a,\"b\"", "=1+1", "\t@x", "-2", "two\nlines", "a=b", "");
    out.commit();
    EXPECT_EQ(read("t.csv"), "h\n\"a,\"\"b\"\"\",\"'=1+1\",\"' @x\",\"'-2\",\"two lines\",\"a=b\",\n");
}

TEST_F(Export, AFailedWriteLeavesWhatWasThere) {
    write("old", "before");
    {
        const FileSizeLimit limit(100);
        EXPECT_THROW(write("old", std::string(101, 'x')), Error);
        EXPECT_THROW(write_tables("csv"), Error);
    }
    EXPECT_THROW(write("missing/new", "x"), Error);
    EXPECT_EQ(read("old"), "before");
    EXPECT_THAT(files(), ElementsAre("job.a2a", "old"));
}

TEST_F(Export, TheProfileIsNeverReplaced) {
    fs::create_symlink(source, folder / "soft");
    fs::create_hard_link(source, folder / "calls.csv");
    for (const char* name : {"job.a2a", "./job.a2a", "soft", "calls.csv"})
        EXPECT_THROW(write(name, "x"), Error) << name;
    EXPECT_THROW(write_tables("."), Error);
    EXPECT_EQ(read("job.a2a"), "profile");

    fs::remove(source);  // As when only the journals exist.
    EXPECT_THROW(write("job.a2a", "x"), Error);
    EXPECT_THROW(write_tables("job.a2a"), Error);
}

TEST_F(Export, JournalsAreNeverReplaced) {
    fs::create_directory(folder / "job.a2a.journal");
    std::ofstream(folder / "job.a2a.journal/n.node") << "journal";
    for (const char* named : {"job.a2a", "job.a2a.journal", "job.a2a.journal/"}) {
        source = folder / named;
        EXPECT_THROW(write("job.a2a.journal/n.node", "x"), Error) << named;
        EXPECT_THROW(write_tables("job.a2a.journal"), Error) << named;
        EXPECT_THROW(write("job.a2a", "x"), Error) << named;
    }
    EXPECT_EQ(read("job.a2a.journal/n.node"), "journal");
    EXPECT_NO_THROW(write("job.a2a.journal.mtx", "x"));
}

TEST_F(Export, TablesReplaceOnlyEarlierTables) {
    write_tables("csv");
    write_tables("csv", true);
    EXPECT_THAT(read("csv/calls.csv"), testing::Not(testing::HasSubstr("MPI_Bcast")));

    write("csv/times.csv", "my own times\n");
    EXPECT_THROW(write_tables("csv"), Error);
    EXPECT_EQ(read("csv/times.csv"), "my own times\n");
    EXPECT_THAT(read("csv/calls.csv"), testing::Not(testing::HasSubstr("MPI_Bcast")));
}

TEST_F(Export, ATableIsKnownByItsLeadingColumns) {
    write_tables("csv");
    const std::string calls = read("csv/calls.csv");
    write("csv/calls.csv", "call,operation,communicator,number,pattern,site,ranks,bytes,last_arrival_ns\n");
    write_tables("csv");
    EXPECT_EQ(read("csv/calls.csv"), calls);

    const std::string header = calls.substr(0, calls.find('\n'));
    for (const std::string& own :
         {header + ",my_remark\n", header.substr(0, 30), std::string("call\n"), std::string()}) {
        write("csv/calls.csv", own);
        EXPECT_THROW(write_tables("csv"), Error) << own;
    }
}

TEST_F(Export, ASignalEndsTheProgramAndLeavesNothingBehind) {
    const auto interrupted = [](Output& out) {
        ::raise(SIGTERM);
        out.text("half");
    };
    const auto write_file = [&] {
        Output out(folder / "file", source);
        interrupted(out);
        out.commit();
    };
    const auto write_folder = [&] { OutputFolder(folder / "folder", source).add("file", interrupted); };
    EXPECT_EXIT(write_file(), testing::KilledBySignal(SIGTERM), "");
    EXPECT_EXIT(write_folder(), testing::KilledBySignal(SIGTERM), "");
    EXPECT_THAT(files(), ElementsAre("job.a2a"));
}

TEST_F(Export, AnIgnoredSignalStaysIgnored) {
    const auto before = std::signal(SIGHUP, SIG_IGN);
    {
        Output out(folder / "file", source);
        ::raise(SIGHUP);
        out.text("whole");
        EXPECT_NO_THROW(out.commit());
    }
    std::signal(SIGHUP, before);
    EXPECT_EQ(read("file"), "whole");
}

TEST_F(Export, FixedPointHasAllItsDecimals) {
    Output out(folder / "numbers", source);
    for (const std::uint64_t units : {0UL, 7UL, 999UL, 1000UL, 120450UL, UINT64_MAX}) {
        out.fixed_point(units, 3);
        out.text(" ");
    }
    out.commit();
    EXPECT_EQ(read("numbers"), "0.000 0.007 0.999 1.000 120.450 18446744073709551.615 ");
}

TEST_F(Export, ALinkIsWrittenThrough) {
    write("target", "before");
    fs::create_symlink("target", folder / "link");
    write("link", "after");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read("target"), "after");
}

}  // namespace
}  // namespace a2ascope
