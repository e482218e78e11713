#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "convert/import/backtraces.hpp"
#include "convert/import/call_index.hpp"
#include "convert/import/counts.hpp"
#include "convert/import/file_names.hpp"
#include "convert/import/locations.hpp"
#include "convert/import/times.hpp"

namespace a2ascope::importing {

/// What the files say about the calls of one operation that one rank led.
struct Lead {
    CallIndex<CountBlock> sent, received;
    CallIndex<TimeBlock> durations, waits;
    CallIndex<Location> locations;
    CallIndex<TraceContext> traces;
    std::map<std::uint64_t, const Location*> location_by_communicator;
    std::set<std::uint64_t> communicators;  ///< From its `comm_data` file.

    const CountBlock* counts_of(std::uint64_t call) const;
    const Location* location_of(std::uint64_t communicator) const;
};

/// A folder's files, parsed but not yet joined. Times stay on disk.
struct Folder {
    /// `jobs` chooses among the timings of several jobs.
    Folder(const std::filesystem::path& folder_path, std::span<const std::uint64_t> jobs);
    Folder(const Folder&) = delete;  // Places point into `files`.
    Folder& operator=(const Folder&) = delete;

    std::filesystem::path path;
    std::vector<RawFile> files;
    std::map<std::pair<Collective, Rank>, Lead> leads;
    Profile tables;  ///< Holds the rows and matrices of the count blocks.
    std::vector<Stack> stacks;
    std::string executable;
    std::optional<std::uint32_t> world_size;
    std::vector<RankInfo> located_ranks;  ///< By world rank, up to the highest in a location file.
    bool has_cut_rank_list = false;       ///< A location file ends before its world ranks do.

    std::vector<std::string> job_notes;
    std::vector<std::string> empty_files;
    std::vector<std::string> cut_files;      ///< Each with its last line.
    std::vector<std::string> foreign_files;  ///< Counts of another collective.
};

}  // namespace a2ascope::importing
