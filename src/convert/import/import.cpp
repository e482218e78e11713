#include "convert/import/import.hpp"

#include "convert/import/communicator_writer.hpp"
#include "convert/import/gaps.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

/// That of the execution times if there are any. Job 0 is a run outside a batch system.
std::string job_of_timings(const importing::Folder& folder) {
    for (const importing::RawFile& file : folder.files) {
        if (file.content >= importing::Content::durations) return file.job == 0 ? "" : std::to_string(file.job);
    }
    return "";
}

}  // namespace

std::vector<std::string> import_folder(const std::filesystem::path& path, const File& output,
                                       const ImportOptions& options) {
    importing::Folder folder(path, options.jobs);
    const importing::JoinedCalls joined = join_calls(folder);
    const importing::Gaps gaps = find_gaps(folder, joined);

    RunInfo run;
    run.rank_count = joined.rank_count;
    if (!folder.executable.empty()) run.command = {folder.executable};
    run.job_id = job_of_timings(folder);
    run.tool_version = A2ASCOPE_VERSION;
    run.precision_ppm = options.precision_ppm;
    run.origin = Origin::collective_profiler;
    run.notes = gaps.notes;
    run.recorded_operations.reset();
    for (const importing::Communicator& communicator : joined.communicators) {
        run.recorded_operations.set(Operation{communicator.collective}.index());
    }

    std::vector<RankInfo> ranks = folder.located_ranks;
    ranks.resize(run.rank_count);
    for (RankInfo& rank : ranks) rank.state = gaps.covers_part_of_job ? RankState::stopped : RankState::finished;
    StackEncoder stacks;
    for (const Stack& stack : folder.stacks) stacks.add(stack);

    ProfileWriter writer(output, run, ranks, stacks.finish());
    importing::TimeReader durations;
    importing::TimeReader waits;
    std::uint64_t number = 0;
    for (const importing::Communicator& communicator : joined.communicators) {
        importing::CommunicatorWriter(writer, folder.tables, communicator).write(number++, durations, waits);
    }
    writer.finish(0);
    return gaps.notes;
}

}  // namespace a2ascope
