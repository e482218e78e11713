#include "tune/tune.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "analysis/text.hpp"
#include "convert/output_folder.hpp"
#include "measure/machine.hpp"
#include "measure/together.hpp"
#include "tune/job_sampler.hpp"
#include "tune/mpich_tree.hpp"
#include "tune/plan.hpp"
#include "tune/search.hpp"
#include "tune/settings.hpp"
#include "tune/words.hpp"
#include "view/static_page.hpp"

namespace a2ascope::tune {
namespace {

std::vector<Series> plan_for_profile(const std::string& path, const HostMap& hosts, const TuneOptions& options,
                                     TuneResult& result) {
    const ProfileFile file = options.open_profile(path);
    const Profile& profile = file.profile();
    if (profile.run.rank_count > result.rank_count) {
        throw Error(fmt::format(
            "{} was recorded on {}, and this job has {}; start it as in: mpirun -np {} a2ascope tune --for ...",
            printable(path), format_count(profile.run.rank_count, "rank"), result.rank_count, profile.run.rank_count));
    }
    result.profile = path;
    return series_of_profile(profile, hosts);
}

std::vector<Series> plan_series(const HostMap& hosts, const TuneOptions& options, TuneResult& result) {
    if (result.rank_count < 2)
        throw Error("tuning takes at least 2 ranks; start it as in: mpirun -np 8 a2ascope tune -o DIR");
    if (options.profile_path) return plan_for_profile(*options.profile_path, hosts, options, result);
    for (const std::uint32_t ranks : options.rank_counts) {
        if (ranks > result.rank_count)
            throw Error(fmt::format("--ranks has {}, and this job only {}", ranks, result.rank_count));
    }
    return series_of_counts(options.rank_counts.empty() ? usual_rank_counts(result.rank_count) : options.rank_counts,
                            hosts);
}

bool reads_version_header(const std::string& library) {
    std::array<int, 3> version{};
    std::sscanf(library.c_str(), "Open MPI v%d.%d.%d", version.data(), &version[1], &version[2]);
    return version >= (version[0] < 5 ? std::array{4, 1, 8} : std::array{5, 0, 7});
}

/// Open MPI takes one file, so the new one must not lose what the user's says of all that was not measured.
Rules rules_to_keep(const std::string& path, TuneResult& result) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return {};
    const RulesReading reading = read_rules(load_rules_file(path));
    const bool has_header = std::ranges::count(reading.findings, "version-header", &RulesFinding::kind) > 0;
    if (!reading.rules || (has_header && !reads_version_header(result.library))) return {};
    result.notes.push_back("The rules of " + printable(path) +
                           " for what was not measured are copied into openmpi.rules.");
    return *reading.rules;
}

Target find_target(const Controls& controls, const Library& library, const SetAside& set_aside, TuneResult& result) {
    Target target{result.library, controls.is_open_mpi()};
    if (!library.obstacle().empty()) {
        result.notes.push_back("The library's algorithms were not tried: " + library.obstacle() + ".");
    }
    if (!set_aside.variables.empty()) {
        result.notes.push_back(
            "To time the library's real default, this was set aside: " + joined(set_aside.variables) + ".");
    }
    if (target.is_open_mpi) {
        target.kept_rules = rules_to_keep(set_aside.rules_file, result);
    } else if (target.mpich_tree = built_in_tree(controls.library_file()); !target.mpich_tree) {
        result.notes.emplace_back(
            "No settings are written for this library: its built-in choices could not be read, and a file without them "
            "crashes other collectives. MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM forces one algorithm, but for all sizes.");
    }
    return target;
}

/// Unless `is_final`, it only finds out whether it could.
void write_folder(const TuneResult& result, const Target& target, const TuneOptions& options, bool is_final) {
    const std::string json = json_of_tuning(result);
    std::vector<OutputFile> files{{"tune.json", json, json.substr(0, json.find(','))}};
    if (can_write_pages()) {
        const std::string mark = "<!-- Written by a2ascope tune. -->\n";
        files.push_back({"tune.html", mark + (is_final ? static_page("tune", {{"tune", json}}) : ""), mark});
    }
    std::ranges::move(settings_files(result.series, target, options.folder), std::back_inserter(files));
    OutputFolder folder(options.folder, options.profile_path.value_or("/dev/null"));
    for (const OutputFile& file : files)
        folder.add(
            file.name, [&](Output& out) { out.text(file.text); }, file.own_start);
    if (is_final) folder.commit();
}

/// Collective. A library that finds no file keeps its default without a word, and then disagrees with other nodes.
void note_hosts_without_folder(World& world, const HostMap& hosts, const std::filesystem::path& folder,
                               TuneResult& result) {
    const std::string script = world.broadcast(std::filesystem::absolute(folder) / "env.sh");
    const std::vector<std::string> answers = world.gather(::access(script.c_str(), R_OK) == 0 ? "yes" : "");
    if (world.rank() != 0) return;
    const auto lacks_folder = [&](const Host& host) { return answers[host.ranks.front()].empty(); };
    const auto first = std::ranges::find_if(hosts.hosts, lacks_folder);
    if (first == hosts.hosts.end()) return;
    result.notes.push_back(fmt::format(
        "The folder cannot be seen from {} of the {} hosts, such as {}. Move it to a file system that all share before "
        "you use it: ranks that choose differently can hang.",
        std::ranges::count_if(hosts.hosts, lacks_folder), hosts.hosts.size(), printable(first->name)));
}

}  // namespace

TuneResult run_tune(World& world, Controls& controls, const TuneOptions& options) {
    const auto start = JobSampler::Clock::now();
    TuneResult result;
    result.library = world.library();
    result.rank_count = world.size();
    result.budget_s = options.budget_s;
    result.unix_ns = static_cast<std::uint64_t>(
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
    const HostMap hosts = gather_hosts(world);
    result.host_count = hosts.hosts.size();
    Library library(world, controls);
    Target target;
    on_first_rank(world, [&] {
        std::vector<Series> planned = plan_series(hosts, options, result);
        for (Series& series : planned) series.contenders = library.contenders(series.method, series.ranks);
        target = find_target(controls, library, options.set_aside, result);
        write_folder(result, target, options, false);
        result.series = std::move(planned);
    });

    JobSampler sampler(world, controls, library, start);
    if (world.rank() == 0) {
        search(result.series, sampler, options.budget_s, options.on_progress);
        sampler.dismiss();
    } else {
        sampler.serve();
    }
    result.signal = sampler.signal();
    result.elapsed_s = sampler.elapsed_s();
    if (sampler.ran_short_of_memory()) result.notes.emplace_back("Some sizes were left out for lack of memory.");
    on_first_rank(world, [&] {
        // What there is must not replace an earlier run's results if it is nothing.
        if (std::ranges::all_of(result.series, [](const Series& series) { return series.points.empty(); })) {
            throw Error(result.signal != 0 ? "interrupted before anything was measured"
                                           : "nothing could be measured within the budget");
        }
        write_folder(result, target, options, true);
    });
    const std::size_t written_notes = result.notes.size();
    note_hosts_without_folder(world, hosts, options.folder, result);
    on_first_rank(world, [&] {
        if (result.notes.size() > written_notes) write_folder(result, target, options, true);
    });
    return result;
}

}  // namespace a2ascope::tune
