#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>
#include <sstream>

#include "model/error.hpp"
#include "placement/launch/launch_file.hpp"
#include "placement/launch/nodes.hpp"
#include "profile_builder.hpp"

namespace a2ascope {
namespace {

/// Eight ranks on two hosts, each of which exchanges 1000 bytes with the rank four further on.
class Planning : public testing::Test {
protected:
    Planning() {
        job.place_in_blocks(4);
        Dense bytes = filled(8, 0);
        for (std::size_t rank = 0; rank < 8; ++rank) bytes[rank][(rank + 4) % 8] = 1000;
        job.add({.bytes = bytes, .samples = samples_taking(8, 250 * millisecond_ns)});
        bind({"0", "1", "2", "3"});
    }

    /// For the four ranks of each host.
    void bind(const std::array<const char*, 4>& cores, const std::array<std::int32_t, 4>& sockets = {0, 0, 0, 0}) {
        for (Rank rank = 0; rank < 8; ++rank) {
            job.profile.ranks[rank].cores = cores[rank % 4];
            job.profile.ranks[rank].socket = sockets[rank % 4];
        }
    }

    PlacementPlan plan(const char* host_file = nullptr) const {
        if (host_file == nullptr) return plan_placement(job.profile, {}, options);
        return plan_placement(job.profile, parse_host_file(host_file, "hosts"), options);
    }

    Launch launch(Launcher launcher, const char* host_file = nullptr) const {
        return prepare_launch(plan(host_file), job.profile.run, launcher, "f");
    }

    /// Of each line of the rank file, sorted.
    std::multiset<std::string> slots(const char* host_file = nullptr) const {
        std::multiset<std::string> found;
        std::istringstream lines(launch(Launcher::openmpi4, host_file).contents);
        for (std::string line; std::getline(lines, line);) found.insert(line.substr(line.find("slot=") + 5));
        return found;
    }

    static std::multiset<std::string> on_both_hosts(std::vector<std::string> names) {
        std::multiset<std::string> both(names.begin(), names.end());
        both.insert(names.begin(), names.end());
        return both;
    }

    static std::vector<std::string_view> kinds(const std::vector<PlanCaveat>& caveats) {
        std::vector<std::string_view> found(caveats.size());
        std::ranges::transform(caveats, found.begin(), &PlanCaveat::kind);
        return found;
    }

    ProfileBuilder job{8};
    PlanOptions options;
};

TEST_F(Planning, TheSavingIsThePartOfTransferThatNoLongerLeavesNodes) {
    const PlacementPlan found = plan();
    EXPECT_EQ(found.before.cost.bottleneck_bytes, 4000);
    EXPECT_EQ(found.after.cost.bottleneck_bytes, 0);
    EXPECT_EQ(found.saving.value_or(PredictedSaving{}).share_of_run, 0.25);
    EXPECT_THAT(found.caveats, testing::IsEmpty());
}

TEST_F(Planning, BeforeIsTheRecordedPlacementWhereverItFits) {
    const auto first_rank_before = [](const PlacementPlan& found) {
        return std::pair(found.baseline, found.nodes[found.before.layout.node_of_rank[0]].name);
    };
    EXPECT_EQ(first_rank_before(plan("NODE1:4\nnode0.site:4")),
              std::pair(Baseline::recorded, std::string("node0.site")));
    EXPECT_EQ(first_rank_before(plan("a:2\nb:4\nc:4")), std::pair(Baseline::renamed, std::string("b")));
    EXPECT_EQ(first_rank_before(plan("a:3\nb:3\nc:2")), std::pair(Baseline::block, std::string("a")));
    EXPECT_FALSE(plan("a:3\nb:3\nc:2").saving);
}

TEST_F(Planning, RanksAreBoundAsTheyWere) {
    EXPECT_EQ(slots(), on_both_hosts({"0", "1", "2", "3"}));
    bind({"0,40", "20,60", "1,41", "21,61"}, {0, 1, 0, 1});
    EXPECT_EQ(slots(), on_both_hosts({"0:0", "0:1", "1:0", "1:1"}));
    bind({"0-19", "20-39", "0-19", "20-39"}, {0, 1, 0, 1});
    EXPECT_EQ(slots(), on_both_hosts({"0:*", "0:*", "1:*", "1:*"}));
    bind({"0-1", "0-1", "0-1", "0-1"});
    EXPECT_EQ(slots(), on_both_hosts({"S*", "S*", "S*", "S*"}));
    bind({"0", "1", "0", "1"});
    EXPECT_EQ(slots(), on_both_hosts({"S*", "S*", "S*", "S*"}));
}

TEST_F(Planning, AHardwareThreadIsNotTakenForACore) {
    bind({"0,4", "1,5", "2,6", "3,7"});
    EXPECT_EQ(slots(), on_both_hosts({"0", "1", "2", "3"}));
    EXPECT_EQ(launch(Launcher::openmpi4).prefix, "mpirun -np 8 --rankfile f");
    bind({"0-1,8-9", "2-3,10-11", "4-5,12-13", "6-7,14-15"});
    EXPECT_EQ(slots(), on_both_hosts({"0-1", "2-3", "4-5", "6-7"}));
    EXPECT_THAT(launch(Launcher::slurm).prefix, testing::EndsWith(" -c 4 --cpu-bind=cores"));
    // Four cores with two threads each, or eight with one.
    bind({"0-1", "2-3", "4-5", "6-7"});
    EXPECT_EQ(slots(), on_both_hosts({"0-1", "2-3", "4-5", "6-7"}));
    EXPECT_EQ(launch(Launcher::openmpi4).prefix, "mpirun -np 8 --rankfile f --use-hwthread-cpus");
    bind({"0-1", "2-3", "16-17", "18-19"}, {0, 0, 1, 1});
    EXPECT_EQ(slots(), on_both_hosts({"0-1", "2-3", "16-17", "18-19"}));
    // A rank on each thread of two cores, or on four cores of sockets that are numbered in turn.
    bind({"0", "1", "2", "3"}, {0, 1, 0, 1});
    EXPECT_EQ(slots(), on_both_hosts({"0:*", "0:*", "1:*", "1:*"}));
}

TEST_F(Planning, NoCoreIsNamedThatTheProfileDoesNotVouchFor) {
    EXPECT_EQ(slots("a:8"), on_both_hosts({"S*", "S*", "S*", "S*"}));
    EXPECT_THAT(kinds(plan("a:8").caveats), testing::ElementsAre("fuller-nodes"));
    options.binding.level = BindTo::core;
    EXPECT_EQ(slots("a:8"), (std::multiset<std::string>{"0", "1", "2", "3", "4", "5", "6", "7"}));
}

TEST_F(Planning, RanksOfSeveralCoresTakeSeveralSlots) {
    bind({"0-2", "3-5", "6-8", "9-11"});
    EXPECT_EQ(slots_of(plan("a:12\nb:13").nodes[1]), 4);
    EXPECT_EQ(slots_of(plan("a:4\nb:4").nodes[1]), 4);
    EXPECT_THAT([&] { plan("a:8\nb:8"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("room for only 4 on 2 hosts, at 3 cores")));
    options.binding.cores_per_rank = 2;
    EXPECT_EQ(slots("a:8\nb:8"), on_both_hosts({"0-1", "2-3", "4-5", "6-7"}));
}

TEST_F(Planning, SlurmsTasksHoldIfAllRanksFit) {
    const auto first_slots = [&](std::uint32_t tasks) {
        const Allocation allocation{Allocation::Source::slurm, {{"a", 12, tasks}, {"b", 12, tasks}}};
        return slots_of(plan_placement(job.profile, allocation, options).nodes[0]);
    };
    bind({"0,6", "1,7", "2,8", "3,9"});
    EXPECT_EQ(first_slots(4), 4);
    EXPECT_EQ(first_slots(5), 5);
    EXPECT_EQ(first_slots(1), 4);
    EXPECT_EQ(first_slots(12), 4);
    options.binding.cores_per_rank = 1;
    EXPECT_EQ(first_slots(1), 6);
}

TEST_F(Planning, WhatTheProfileLacksIsSaid) {
    job.profile.ranks[7].state = RankState::stopped;
    job.profile.run.recorded_operations = parse_operations("all-to-all");
    options.traffic = {parse_operations("MPI_Bcast"), false};
    EXPECT_THAT(kinds(plan().caveats), testing::ElementsAre("incomplete", "recorded-operations", "operations-left-out",
                                                            "point-to-point-left-out"));
    job.profile.ranks[7] = {};
    EXPECT_THAT([&] { plan(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("where rank 7 ran")));
    EXPECT_EQ(plan("a:4\nb:4").baseline, Baseline::block);
}

TEST_F(Planning, EachMpichGetsWhatItCanFollow) {
    PlacementPlan found = plan("a:4\nempty:4\nb:4");
    found.after.layout = {{0, 0, 2, 2, 0, 2, 2, 0}, {0, 1, 0, 1, 2, 2, 3, 3}};
    found.after.cost.loads = {{{}, 4}, {{}, 0}, {{}, 4}};
    found.binding = {};
    const auto under = [&](const std::string& version, Launcher launcher) {
        job.profile.run.mpi_library = "MPICH Version:\t" + version;
        return prepare_launch(found, job.profile.run, launcher, "f");
    };
    EXPECT_EQ(under("4.0.2", Launcher::mpich).contents, "a:2\nb:2\na:1\nb:2\na:1\n");
    EXPECT_THAT(under("4.0.2", Launcher::mpich).caveats, testing::IsEmpty());
    EXPECT_THAT(kinds(under("4.2.1", Launcher::mpich).caveats), testing::ElementsAre("split-nodes"));
    EXPECT_EQ(under("5.0.2", Launcher::mpich5).contents, "a:4\nb:4\n");
    EXPECT_EQ(under("5.0.2", Launcher::mpich5).line, "mpiexec -f f -n 8 -rankmap '(vector,(0,2,2),0,(1,1,2),0)' ./app");
    EXPECT_EQ(under("", Launcher::cray).contents, "0,1,4,7\n2,3,5,6\n");
}

TEST_F(Planning, AHostNameThatALauncherWouldMisreadIsNotWritten) {
    for (Rank rank = 0; rank < 4; ++rank) job.profile.ranks[rank].host = "a slot=0\nrank 9=b";
    EXPECT_NO_THROW(plan());
    for (const auto& entry : launchers()) EXPECT_THROW(launch(entry.second), Error) << entry.first;
}

RC_GTEST_FIXTURE_PROP(Planning, NoNodeIsOverfilledAndNoCoreNamedTwice, ()) {
    bind({"0,40", "20,60", "21,61", "22,62"}, {0, 1, 1, 1});
    std::string host_file;
    std::map<std::string, std::uint32_t> room;
    const std::uint32_t least_slots = *rc::gen::inRange(8U, 14U);
    for (std::uint32_t total = 0; total < least_slots;) {
        const std::string name = fmt::format("node{}", room.size());
        total += room[name] = *rc::gen::inRange(1U, 5U);
        host_file += fmt::format("{}:{}\n", name, room[name]);
    }
    const PlacementPlan found = plan(host_file.c_str());
    RC_ASSERT(found.after.cost.bottleneck_bytes <= found.before.cost.bottleneck_bytes);

    std::set<std::string> places;
    std::istringstream lines(prepare_launch(found, job.profile.run, Launcher::openmpi5, "f").contents);
    for (std::string word, host, slot; lines >> word >> host >> slot;) {
        host.erase(0, host.find('=') + 1);
        RC_ASSERT(room.at(host)-- > 0U);
        RC_ASSERT((std::set<std::string>{"0", "0:0", "1:0", "1:1", "1:2"}.contains(slot.substr(5))));
        places.insert(host + slot);
    }
    RC_ASSERT(places.size() == 8U);
}

}  // namespace
}  // namespace a2ascope
