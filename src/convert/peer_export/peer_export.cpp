#include "convert/peer_export/peer_export.hpp"

#include "convert/peer_export/call_files.hpp"
#include "convert/peer_export/count_files.hpp"
#include "convert/peer_export/heat_maps.hpp"
#include "convert/peer_export/statistics_files.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace peer_export {
namespace {

namespace fs = std::filesystem;

/// Files are joined by their names alone, so two sets in one folder would read as one.
void refuse_to_mix(const fs::path& folder) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
        const std::string name = entry.path().filename();
        for (const char* start : {"send-counters.", "recv-counters.", "counts.rank", "alltoall_", "alltoallv_"}) {
            if (!name.starts_with(start) || !(name.ends_with(".md") || name.ends_with(".txt"))) continue;
            throw Error(fmt::format("{} already holds collective_profiler's files, such as {}; choose another folder",
                                    folder.string(), name));
        }
    }
}

/// Returns the number of calls whose times it had to leave out.
std::uint64_t write_series(const Series& series) {
    const std::vector<Lead> leads = find_leads(series.table);
    std::uint64_t first_call = UINT64_MAX;
    for (const Lead& lead : leads) first_call = std::min(first_call, lead.calls.front().number);

    std::uint64_t untimed = 0;
    HeatMaps heat_maps(series);
    for (const Lead& lead : leads) {
        untimed += write_time_files(series, lead);
        write_location_files(series, lead);
        write_backtrace_files(series, lead);
        const CountBlocks counts(series.table, lead);
        if (counts.blocks().empty()) continue;
        write_count_files(series, lead, counts, first_call);
        write_statistics_files(series, lead, counts);
        heat_maps.write_lead(lead, counts);
    }
    heat_maps.write_totals();
    write_rank_file(series);
    return untimed;
}

/// Of the calls in the table.
OperationSet operations_in(const CallTable& table) {
    OperationSet operations;
    for (const Call& call : table.calls()) operations.set(table.kind(call).operation.index());
    return operations;
}

std::string renaming_note(const OperationSet& renamed) {
    std::string names;
    for (std::uint32_t index = 0; index < Operation::count; ++index) {
        if (renamed[index]) names += (names.empty() ? "" : ", ") + Operation::from_index(index).name();
    }
    return "calls of " + names + " are written and numbered as calls of MPI_Alltoallv; --op keeps operations apart";
}

}  // namespace
}  // namespace peer_export

std::vector<std::string> write_peer_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                                          const Summary& summary, const BlockSource& blocks, const Pattern* pattern) {
    refuse_to_replace(folder, source);
    peer_export::refuse_to_mix(folder);
    const CallTable table(summary, blocks, pattern, parse_operations("all-to-all"));
    if (table.calls().empty())
        throw Error("no all-to-all calls were found, and collective_profiler's files hold no others");

    // The peer's count files have one name whatever the operation, so a folder can hold only one series of calls.
    OperationSet renamed = peer_export::operations_in(table);
    const bool is_alltoall = renamed == OperationSet{}.set(Operation{Collective::alltoall}.index());
    renamed.reset(Operation{is_alltoall ? Collective::alltoall : Collective::alltoallv}.index());

    OutputFolder output(folder, source);
    const std::uint64_t untimed = peer_export::write_series({summary, table, output, is_alltoall});
    output.commit();

    std::vector<std::string> notes;
    if (renamed.any()) notes.push_back(peer_export::renaming_note(renamed));
    if (untimed > 0) {
        notes.push_back(
            fmt::format("the time files leave out {} that not every rank timed", format_count(untimed, "call")));
    }
    return notes;
}

}  // namespace a2ascope
