#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "analysis/random_calls.hpp"
#include "convert/export_folder.hpp"
#include "convert/perfetto.hpp"
#include "convert/tracks.hpp"
#include "store/profile_file.hpp"
#include "store/profile_writer.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

constexpr std::array<Rank, 3> three_ranks{0, 1, 2};

/// Ranks with one thread each make calls of very different lengths, which some leave before the last has arrived.
std::array<CallBlock, 2> random_calls_on_two_communicators(std::uint32_t kind, std::uint32_t count) {
    std::array<CallBlock, 2> by_communicator;
    std::array<std::uint64_t, three_ranks.size()> now_ns{};
    const auto any_time = [] { return std::uint64_t{pick(1, 1000)} << pick(0, 16); };
    for (std::uint32_t call = 0; call < count; ++call) {
        for (std::uint64_t& time : now_ns) time += pick(0, 2) == 0 ? any_time() : 1;
        const std::uint64_t last_ns = std::ranges::max(now_ns);
        std::vector<Sample> samples;
        for (std::uint64_t& time : now_ns) {
            const std::uint64_t end_ns = (pick(0, 3) == 0 ? time : last_ns) + any_time();
            samples.push_back({last_ns - time, end_ns - time});
            time = end_ns;
        }
        const std::uint32_t communicator = pick(0, 1);
        CallBlock& calls = by_communicator[communicator];
        calls.add({kind, communicator, calls.calls.size(), last_ns}, samples);
    }
    return by_communicator;
}

ProfileFile stored_random_calls(std::uint32_t count, std::uint32_t precision_ppm) {
    ProfileBuilder job(three_ranks.size());
    job.profile.run.precision_ppm = precision_ppm;
    File file = File::in_memory();
    ProfileWriter writer(file, job.profile.run, job.profile.ranks, StackEncoder().finish());
    const Operation operation{Collective::bcast};
    const std::uint32_t kind = writer.add_kind({.operation = operation, .group = writer.add_group({{0, 1, 2}})});
    for (const CallBlock& block : random_calls_on_two_communicators(kind, count)) {
        for (std::size_t call = 0; call < block.calls.size(); ++call) {
            writer.add_call(block.calls[call], operation, three_ranks, block.samples_of(call));
        }
    }
    writer.finish(0);
    return ProfileFile(std::move(file));
}

TEST(Timeline, RoundingNeitherOverlapsNorSplitsOneThread) {
    EXPECT_TRUE(rc::check([] {
        const std::uint32_t call_count = pick(1, 30);
        const std::uint32_t precision_ppm = *rc::gen::element(0U, 10'000U, 100'000U);
        const ProfileFile file = stored_random_calls(call_count, precision_ppm);
        const CallTable table(Summary(file.profile()), blocks_of(file));
        std::vector<Rank> visited;
        const auto check = [&](Rank rank, std::span<Stay> stays) {
            visited.push_back(rank);
            const std::vector<Track> tracks = blocking_tracks(stays);
            RC_ASSERT(tracks.size() == 1U);
            RC_ASSERT(tracks[0].size() == call_count);
            std::uint64_t reached_ns = 0;
            std::array<std::uint64_t, 2> next_number{};
            for (const Stay* stay : tracks[0]) {
                RC_ASSERT(std::ranges::is_sorted(std::array{reached_ns, stay->start_ns, stay->ready_ns, stay->end_ns}));
                reached_ns = stay->end_ns;
                const CallTable::Entry& call = table.calls()[stay->call];
                RC_ASSERT(call.number == next_number[call.communicator]);
                ++next_number[call.communicator];
                if (precision_ppm > 0) continue;
                RC_ASSERT(stay->start_ns == call.last_arrival_ns - table.samples(call)[rank].early_ns);
                RC_ASSERT(stay->end_ns == stay->start_ns + table.samples(call)[rank].duration_ns);
            }
        };
        for_each_timeline(table, three_ranks, check, pick(1, 100));
        RC_ASSERT(visited == (std::vector<Rank>{0, 1, 2}));
    }));
}

TEST(Timeline, SamplesSurviveTheTemporaryFile) {
    constexpr std::uint32_t ranks = 4096;
    constexpr std::uint64_t calls = 300;
    ProfileBuilder job(ranks);
    const std::uint32_t kind = job.add({.operation = {Collective::barrier}});
    const Summary summary(job.profile);
    const CallTable table(summary, [&](const auto& visit) {
        for (std::uint64_t call = 0; call < calls; ++call) {
            CallBlock block;
            block.add({kind, call, 0, calls - call}, std::vector<Sample>(ranks, {0, call}));
            visit(block);
        }
    });
    ASSERT_EQ(table.calls().size(), calls);
    for (std::uint64_t index = 0; index < calls; ++index) {
        const std::span<const Sample> samples = table.samples(table.calls()[index]);
        EXPECT_EQ(samples.front().duration_ns, calls - 1 - index);
        EXPECT_EQ(samples.back().duration_ns, calls - 1 - index);
    }
}

class Perfetto : public InExportFolder {
protected:
    /// "host, track, name, start, length" for each event but the metadata.
    std::vector<std::string> slices() {
        const Summary summary(job.profile);
        Output out(folder / "trace.json", source);
        write_perfetto_trace(out, summary, CallTable(summary, [&](const auto& visit) { visit(block); }));
        out.commit();
        events = nlohmann::json::parse(read("trace.json")).at("traceEvents");
        std::map<int, std::string> hosts;
        std::map<int, std::string> tracks;
        std::vector<std::string> found;
        for (const nlohmann::json& event : events) {
            if (event.at("name") == "process_name") hosts[event.at("pid")] = event.at("args").at("name");
            if (event.at("name") == "thread_name") tracks[event.at("tid")] = event.at("args").at("name");
            if (event.at("ph") == "M") continue;
            found.push_back(hosts.at(event.at("pid")) + ", " + tracks.at(event.at("tid")) + ", " +
                            event.at("name").get<std::string>() + ", " + event.at("ts").dump() + ", " +
                            event.value("dur", nlohmann::json()).dump());
        }
        return found;
    }

    ProfileBuilder job{2};
    CallBlock block;
    nlohmann::json events;
};

TEST_F(Perfetto, WaitingIsApartFromTransfer) {
    job.place_in_blocks(1);
    job.profile.ranks[0].host = "a\"\\\n";
    block.add({job.add({.bytes = {{1, 2}, {3, 4}}}), 0, 0, 5000}, samples_with_late(2, 1, 3000, 1500));
    EXPECT_THAT(slices(),
                testing::ElementsAre("a\"\\ , rank 0, Waiting, 2.0, 2.999", "a\"\\ , rank 0, MPI_Alltoallv, 5.0, 1.5",
                                     "node1, rank 1, MPI_Alltoallv, 5.0, 1.5"));
    EXPECT_EQ(events.back().at("args"), nlohmann::json::parse(R"json({"operation": "MPI_Alltoallv", "site": 1,
        "at": "main (app.c:10)", "pattern": 1, "bytes": 10, "call": 0})json"));
}

TEST_F(Perfetto, CallsThatReallyOverlapGetTracksOfTheirOwn) {
    const std::uint32_t blocking = job.add({.operation = {Collective::barrier}, .ranks = {1}});
    const std::uint32_t started = job.add({.operation = {Collective::barrier, Form::nonblocking}, .ranks = {1}});
    block.add({blocking, 0, 0, 1000}, samples_taking(1, 9000));
    block.add({blocking, 1, 0, 2000}, samples_taking(1, 1000));
    for (const std::uint64_t number : {0U, 1U, 2U})
        block.add({started, 2, number, 2000 * number}, samples_taking(1, 3000));
    EXPECT_THAT(slices(), testing::ElementsAre("node0, rank 1, MPI_Barrier, 1.0, 9.0",
                                               "node0, rank 1 concurrent 1, MPI_Barrier, 2.0, 1.0",
                                               "node0, rank 1 non-blocking 1, MPI_Ibarrier, 0.0, 3.0",
                                               "node0, rank 1 non-blocking 1, MPI_Ibarrier, 4.0, 3.0",
                                               "node0, rank 1 non-blocking 2, MPI_Ibarrier, 2.0, 3.0"));
}

TEST_F(Perfetto, NothingIsDrawnThatWasNotRecorded) {
    job.profile.ranks[1].host = "";
    block.add({job.add({.operation = {Collective::bcast}}), 0, 0, 4000}, std::vector<Sample>{{}, {0, no_time}});
    EXPECT_THAT(slices(), testing::ElementsAre("unknown host, rank 1, Never returned, 4.0, null"));
}

}  // namespace
}  // namespace a2ascope
