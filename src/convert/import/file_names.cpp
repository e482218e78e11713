#include "convert/import/file_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "convert/import/call_index.hpp"
#include "model/error.hpp"

namespace a2ascope::importing {
namespace {

namespace fs = std::filesystem;

// O is the operation, L the lead rank, C the communicator, J the job and N a call or trace.
constexpr std::array<std::pair<std::string_view, Content>, 9> name_forms{{
    {"profile_O_jobJ.rankL.md", Content::summary},
    {"O_comm_data_rankL.md", Content::communicators},
    {"send-counters.jobJ.rankL.txt", Content::send_counts},
    {"recv-counters.jobJ.rankL.txt", Content::receive_counts},
    {"counts.rankL_callN.md", Content::call_counts},
    {"O_locations_commC_rankL.md", Content::location},
    {"O_backtrace_rankL_traceN.md", Content::backtrace},
    {"O_execution_times.rankL_commC_jobJ.md", Content::durations},
    {"O_late_arrival_times.rankL_commC_jobJ.md", Content::waits},
}};

bool take_part(Scanner& name, char part, RawFile& file) {
    if (part == 'O') {
        if (!name.take("alltoall")) return false;
        file.collective = name.take("v") ? Collective::alltoallv : Collective::alltoall;
        return true;
    }
    if (part < 'A' || part > 'Z') return name.take({&part, 1});
    const std::optional<std::uint64_t> number = name.take_number();
    if (!number) return false;
    if (part == 'L') file.lead = static_cast<Rank>(std::min<std::uint64_t>(*number, max_ranks));
    if (part == 'C') file.communicator = *number;
    if (part == 'J') file.job = *number;
    if (part == 'N') file.number = *number;
    return true;
}

std::optional<RawFile> recognise(const fs::path& path) {
    const std::string name = path.filename();
    for (const auto& [form, content] : name_forms) {
        Scanner scanner(name);
        RawFile file{.path = {}, .content = content};
        if (!std::ranges::all_of(form, [&](char part) { return take_part(scanner, part, file); }) || !scanner.done()) {
            continue;
        }
        if (file.lead >= max_ranks || file.number > max_call_number) {
            throw Error(path.string() + ": a number in its name is too large");
        }
        if (!fs::is_regular_file(path)) throw Error(path.string() + " is not a regular file");
        file.path = path;
        return file;
    }
    return std::nullopt;
}

/// The files that one run of the application writes under its job id.
struct KindOfRun {
    std::string_view name;
    Content first;
    Content last;

    bool holds(const RawFile& file) const { return first <= file.content && file.content <= last; }
};

constexpr std::array<KindOfRun, 3> kinds_of_run{{{"counts", Content::send_counts, Content::receive_counts},
                                                 {"execution times", Content::durations, Content::durations},
                                                 {"late-arrival times", Content::waits, Content::waits}}};

std::optional<std::string> keep_one_job_of(const KindOfRun& kind, std::vector<RawFile>& files,
                                           std::span<const std::uint64_t> wanted) {
    // Files without a job id are overwritten by each run, so the latest job is the one that they go with.
    std::tuple<bool, bool, std::uint64_t> best;
    std::set<std::uint64_t> jobs;
    for (const RawFile& file : files) {
        if (!kind.holds(file)) continue;
        const bool is_wanted = std::ranges::count(wanted, file.job) > 0;
        if (is_wanted && std::get<0>(best) && std::get<2>(best) != file.job) {
            throw Error(fmt::format("jobs {} and {} both have {}; choose one", std::get<2>(best), file.job, kind.name));
        }
        best = std::max(best, {is_wanted, !fs::is_empty(file.path), file.job});
        jobs.insert(file.job);
    }
    if (jobs.size() < 2) return std::nullopt;
    const std::uint64_t kept = std::get<2>(best);
    std::erase_if(files, [&](const RawFile& file) { return kind.holds(file) && file.job != kept; });
    return fmt::format("The folder has {} of jobs {}. Those of job {} are used; 'a2ascope import --job' chooses.",
                       kind.name, fmt::join(jobs, ", "), kept);
}

}  // namespace

std::vector<RawFile> list_raw_files(const fs::path& folder) {
    std::vector<RawFile> files;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::end(entry); entry.increment(failure)) {
        if (std::optional<RawFile> file = recognise(entry->path())) files.push_back(std::move(*file));
    }
    if (failure) throw Error(fmt::format("cannot read the folder {}: {}", folder.string(), failure.message()));
    std::ranges::sort(files, {}, [](const RawFile& file) {
        return std::tie(file.content, file.lead, file.communicator, file.number, file.path);
    });
    return files;
}

std::vector<std::string> keep_one_job(std::vector<RawFile>& files, std::span<const std::uint64_t> wanted) {
    for (const std::uint64_t job : wanted) {
        if (std::ranges::count(files, job, &RawFile::job) == 0) throw Error(fmt::format("no file is of job {}", job));
    }
    std::vector<std::string> notes;
    for (const KindOfRun& kind : kinds_of_run) {
        if (std::optional<std::string> note = keep_one_job_of(kind, files, wanted)) notes.push_back(std::move(*note));
    }
    return notes;
}

}  // namespace a2ascope::importing
