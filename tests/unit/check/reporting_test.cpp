#include <gtest/gtest.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <thread>

#include "check/handles.hpp"
#include "check/open_requests.hpp"
#include "check/output_reader.hpp"
#include "check/reporter.hpp"

namespace a2ascope::check {
namespace {

CheckFinding finding_at(FindingKind kind, Rank rank, std::uint64_t offset = 0) {
    const Stack stack{{"app", "", offset, "inner", "/src/solver.c", 12}, {"app", "", 9, "main", "/src/main.c", 3}};
    return {kind, "it is\nwrong", {{{rank}, "MPI_Bcast", stack}}};
}

TEST(Suppressions, MatchKindsAndAnyFrame) {
    const CheckFinding finding = finding_at(FindingKind::null_buffer, 0);
    for (const char* list : {"null-buffer", " deadlock , NULL_BUFFER\r\n", "solver.c:12", "./src/main.c:3",
                             "/src/main.c:3", "null-buffer@main.c:3"}) {
        EXPECT_TRUE(Suppressions::parse(list).covers(finding)) << list;
    }
    for (const char* list : {"", "deadlock", "solver.c:1", "olver.c:12", "deadlock@solver.c:12", "/a@b/main.c:3"}) {
        EXPECT_FALSE(Suppressions::parse(list).covers(finding)) << list;
    }
    for (const char* list : {"null", "solver.c", "solver.c:", "solver.c:0", ":3", "what@a.c:3", "a.c:99999999999"}) {
        EXPECT_THROW(Suppressions::parse(list), Error) << list;
    }
}

TEST(Reporter, PrintsOnceForAllRanksAndAddressesOfALine) {
    const auto table = std::make_unique<Ledger::NodeTable>();
    std::string printed;
    CheckFinding total;
    total.count = 0;
    for (Rank rank = 0; rank < 3; ++rank) {
        CheckFinding saved;
        Reporter reporter(Ledger(*table, nullptr), {},
                          {[](std::string_view stacks) { return std::string(stacks); },
                           [&](const std::string& text) { printed += text; },
                           [&](const FindingShare& share) { saved = share.finding; }});
        for (std::uint64_t call = 0; call < 5; ++call) {
            const Problem problem{finding_at(FindingKind::type_mismatch, rank, call % 2)};
            EXPECT_EQ(reporter.report({&problem, 1}), Reporter::Verdict::goes_on);
        }
        reporter.finish();
        EXPECT_TRUE(reporter.has_errors());
        add_occurrences(total, saved);
    }
    EXPECT_EQ(printed, "/src/solver.c:12: error: it is?wrong [type-mismatch]\n");
    EXPECT_EQ(total.count, 15U);
    EXPECT_EQ(total.sides.at(0).ranks, (std::vector<Rank>{0, 1, 2}));
    EXPECT_EQ(total.sides.at(0).stack.size(), 2U);
}

TEST(Reporter, AnotherRankCanWaitUntilAProblemThatStopsIsPrinted) {
    const auto table = std::make_unique<Ledger::NodeTable>();
    Ledger other(*table, nullptr);
    other.await_stop();

    // One that was suppressed came first.
    constexpr std::uint64_t earlier_key = 6;
    EXPECT_EQ(other.claim(earlier_key), Ledger::Turn::mine);
    other.note_stop(earlier_key);
    other.settle(earlier_key, 1);

    std::atomic<bool> is_printed = false;
    std::thread waiting;
    const auto resolve_slowly = [&](std::string_view stacks) {
        waiting = std::thread([&] {
            other.await_stop();
            EXPECT_TRUE(is_printed);
        });
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return std::string(stacks);
    };
    Reporter reporter(Ledger(*table, nullptr), {},
                      {resolve_slowly, [&](const std::string&) { is_printed = true; }, [](const FindingShare&) {}});
    const Problem problem{finding_at(FindingKind::length_mismatch, 0), true};
    EXPECT_EQ(reporter.report({&problem, 1}), Reporter::Verdict::stops);
    waiting.join();
}

TEST(OutputReader, IsAwaitedUntilThePipeIsEmpty) {
    std::array<int, 2> ends{};
    ASSERT_EQ(::pipe(ends.data()), 0);
    std::FILE* stream = ::fdopen(ends[1], "w");
    std::thread launcher([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        for (char byte = 0; ::read(ends[0], &byte, 1) == 1;) continue;
    });
    std::fputs("a finding\n", stream);
    await_reader(stream);
    int unread = -1;
    ::ioctl(ends[0], FIONREAD, &unread);
    EXPECT_EQ(unread, 0);
    std::fclose(stream);
    launcher.join();
    ::close(ends[0]);
}

TEST(Handles, AFreeThatEndsLateSparesTheNextObject) {
    Handles handles;
    handles.add(7, {1, "first"});
    const std::uint64_t generation = handles.generation(7);
    handles.add(7, {2, "second"});
    handles.release(7, generation);
    EXPECT_EQ(handles.state(7), Handles::State::usable);
    handles.release(7, handles.generation(7));
    EXPECT_EQ(handles.state(7), Handles::State::freed);
    EXPECT_TRUE(handles.leaks().empty());
}

TEST(OpenRequests, VariablesTellApartRequestsWithOneHandle) {
    const std::array<int, 3> variables{};
    for (Site forgotten = 0; forgotten < variables.size(); ++forgotten) {
        OpenRequests requests;
        for (Site site = 0; site < variables.size(); ++site) requests.add({1, &variables[site], {site, ""}, {}});
        for (Site site = 0; site < variables.size(); ++site) {
            if (site != forgotten) requests.complete(1, &variables[site]);
        }
        EXPECT_EQ(requests.find(1)->birth.site, forgotten);
    }
}

}  // namespace
}  // namespace a2ascope::check
