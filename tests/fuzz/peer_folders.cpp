// A piece of the input is the name of one of collective_profiler's files, a line end, and its contents.

#include <fstream>

#include "convert/import/import.hpp"
#include "convert/import/join.hpp"
#include "inputs.hpp"
#include "readers.hpp"
#include "store/time_grid.hpp"

namespace a2ascope::fuzz {
namespace {

constexpr const char* two_communicators = R"(profile_alltoallv_job0.rank0.md
# Summary
COMM_WORLD size: 3
<|>alltoallv_comm_data_rank0.md
FORMAT_VERSION: 9
ID: 0; world rank: 0
<|>send-counters.job0.rank0.txt
# Raw counters
Number of ranks: 3
Datatype size: 4
Alltoallv calls 0-2
Count: 3 calls - 0-1, 2
BEGINNING DATA
Rank(s) 0, 2: 0 10 1234567
Rank(s) 1: 7 7 7
END DATA
<|>alltoallv_locations_comm0_rank0.md
Communicator ID: 0
Calls: 0-2
COMM_WORLD ranks: 0, 2, 1
PIDs: 10-12
Hostnames:
	Rank 0: a
	Rank 1: b
	Rank 2: a
<|>alltoallv_backtrace_rank0_trace0.md
stack trace for app pid=7
# Trace
l.so(_mpi+0xd4) [0x2a]
l.so [0x2b]
app(_Z4stepv+0x1f) [0x401f]
# Context 0
Communicator: 0
Communicator rank: 0
COMM_WORLD rank: 0
Calls: 0-1
<|>alltoallv_execution_times.rank0_comm0_job5.md
# Call 0
0.000120
0.000130
1.500000

<|>alltoallv_late_arrival_times.rank0_comm0_job6.md
# Call 0
0.000001
0,000030
0.000020

<|>counts.rank1_call4.md
Send datatype size: 8
Recv datatype size: 4
Comm size: 1
Send counts
3
Recv counts
5
<|>)";

constexpr const char* only_receive_counts = R"(recv-counters.job0.rank0.txt
Number of ranks: 6
Datatype size: 8
Alltoall calls 0-1
Count: 2 calls - 0-1
BEGINNING DATA
Rank(s) 0-4: 16
Rank 5: 0 0 0 0 1 2
END DATA
<|>)";

void write_files(const std::filesystem::path& folder, std::string_view input) {
    for (const std::string_view piece : pieces_of(input)) {
        const std::string_view name = piece.substr(0, piece.find('\n'));
        if (name.find('/') == std::string_view::npos) std::ofstream(folder / name) << piece.substr(name.size());
    }
}

bool is_small(const std::filesystem::path& path) {
    const importing::Folder folder(path, {});
    const importing::JoinedCalls joined = join_calls(folder);
    std::uint64_t samples = joined.rank_count;
    for (const importing::Communicator& communicator : joined.communicators) {
        for (const importing::Stretch& stretch : communicator.stretches) {
            samples += stretch.calls.size() * communicator.group.ranks.size();
        }
    }
    return samples <= most_samples_to_follow;
}

File imported(const std::filesystem::path& folder, std::uint32_t precision_ppm) {
    File profile = File::in_memory();
    import_folder(folder, profile, {precision_ppm});
    return profile;
}

void import_and_report(std::string_view input) {
    const TemporaryFolder folder;
    write_files(folder.path(), input);
    if (is_small(folder.path())) report_on_own_profile(imported(folder.path(), 0));
}

Inputs peer_folder_seeds() {
    return {two_communicators, only_receive_counts};
}

}  // namespace

std::vector<File> imported_seeds() {
    const TemporaryFolder folder;
    write_files(folder.path(), two_communicators);
    std::vector<File> profiles;
    for (const std::uint32_t precision_ppm : {0U, default_precision_ppm}) {
        profiles.push_back(imported(folder.path(), precision_ppm));
    }
    return profiles;
}

Reader peer_folder_reader() {
    return {"collective-profiler", import_and_report, peer_folder_seeds};
}

}  // namespace a2ascope::fuzz
