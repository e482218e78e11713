#include <gtest/gtest.h>

#include "analysis/summary.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

Frame frame_in(const std::string& module, std::uint64_t offset = 0) {
    return {module, "", offset, "", "", 0};
}

TEST(CallSites, AreAStackAndAnOperationByFallingTime) {
    const Stack solve{frame_at("solve", "a.c", 5)};
    ProfileBuilder job(2);
    job.add({.bytes = filled(2, 1), .calls = 2, .stacks = {solve}});
    job.add({.bytes = filled(2, 5), .stacks = {solve}});
    job.add({.operation = {Collective::barrier}, .calls = 9, .stacks = {solve}});
    job.add({.bytes = filled(2, 1), .stacks = {{frame_at("solve", "a.c", 6)}}});
    const Summary summary(job.profile);
    ASSERT_EQ(summary.sites.size(), 3);
    EXPECT_EQ(summary.sites[0].operation.name(), "MPI_Barrier");
    EXPECT_EQ(summary.sites[1].number, 2);
    EXPECT_EQ(summary.sites[1].usage.calls, 3);
    EXPECT_EQ(summary.sites[1].usage.bytes, 28);
}

TEST(CallSites, AnUnrolledLoopIsOneSiteOnlyIfLinesSaySo) {
    ProfileBuilder job(1);
    for (const std::uint64_t offset : {0x10U, 0x20U}) {
        job.add({.stacks = {{frame_at("with_lines", "a.c", 5, offset)}}});
        job.add({.stacks = {{frame_at("without_lines", "", 0, offset)}}});
    }
    const Summary summary(job.profile);
    ASSERT_EQ(summary.sites.size(), 3);
    EXPECT_EQ(summary.sites[0].usage.calls, 2);
    EXPECT_EQ(summary.stacks.frames(summary.sites[0].stack)[0].function, "with_lines");
}

TEST(CallSites, GoByTheLowestRankThatRecordedAndListTheOthers) {
    const Stack root{frame_at("root", "a.c", 1)};
    const Stack worker{frame_at("worker", "a.c", 2)};
    ProfileBuilder job(8);
    job.add({.ranks = {1, 2, 4, 6, 7}, .stacks = {worker, root, worker, root, worker}, .unrecorded = {1}});
    const Summary summary(job.profile);
    EXPECT_EQ(summary.stacks.frames(summary.sites[0].stack), root);
    const std::vector<RanksAtStack> others = other_stacks(job.profile, summary.stacks, summary.sites[0]);
    ASSERT_EQ(others.size(), 1);
    EXPECT_EQ(summary.stacks.frames(others[0].stack), worker);
    EXPECT_EQ(others[0].ranks, (std::vector<Rank>{4, 7}));
}

TEST(Stacks, LanguageBindingsAreSkipped) {
    for (const char* binding : {"/usr/lib/libmpi_mpifh.so.40", "libmpichfort.so.12", "/lib/libfmpich.so",
                                "/usr/lib/python3/mpi4py/MPI.cpython-311-x86_64-linux-gnu.so"}) {
        const Stack stack{frame_in(binding), frame_in("/libmpi/app"), frame_in(binding)};
        EXPECT_EQ(application_frames(stack).data(), &stack[1]) << binding;
    }
    const Stack only_bindings{frame_in("libmpi.so")};
    EXPECT_EQ(application_frames(only_bindings).size(), 1);
}

TEST(Stacks, CallersThatTellWrappedCallsApartAreFound) {
    const auto stack_of = [](std::initializer_list<const char*> functions) {
        Stack stack;
        for (const char* function : functions) stack.push_back(frame_at(function, "a.c", 1));
        return stack;
    };
    Profile profile;
    profile.stacks = {stack_of({"wrap", "inner", "fft", "forward", "main"}),
                      stack_of({"wrap", "inner", "fft", "backward", "main"}),
                      stack_of({"wrap", "inner", "halo", "main"}), stack_of({"direct", "main"})};
    const auto telling = [&](const std::vector<StackId>& listed) {
        std::string names;
        for (const std::vector<const Frame*>& frames : StackIndex(profile).telling_frames(listed)) {
            for (const Frame* frame : frames) names += frame->function + " ";
            names += "| ";
        }
        return names;
    };
    EXPECT_EQ(telling({0, 1, 2, 3}), "wrap fft forward | wrap fft backward | wrap halo | direct | ");
    EXPECT_EQ(telling({0, 1}), "wrap forward | wrap backward | ");
    EXPECT_EQ(telling({0, no_id, 0}), "wrap | | wrap | ");
}

}  // namespace
}  // namespace a2ascope
