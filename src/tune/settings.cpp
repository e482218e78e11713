#include "tune/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "tune/choice.hpp"
#include "tune/mpich_tree.hpp"

namespace a2ascope::tune {
namespace {

constexpr std::string_view open_mpi_unforced =
    R"(    # Open MPI's mpirun passes these to all nodes. No algorithm stays forced.
    export OMPI_MCA_coll_tuned_alltoall_algorithm=0
    export OMPI_MCA_coll_tuned_alltoallv_algorithm=0
    export OMPI_MCA_coll_tuned_alltoall_algorithm_max_requests=0
)";
constexpr std::string_view open_mpi_rules_on = R"(    export OMPI_MCA_coll_tuned_use_dynamic_rules=1
    export OMPI_MCA_coll_tuned_dynamic_rules_filename="$a2ascope_tuning/openmpi.rules"
)";
constexpr std::string_view open_mpi_earlier_rules_off = R"(    # Nor do earlier rules stay on.
    export OMPI_MCA_coll_tuned_dynamic_rules_filename=
)";

constexpr std::string_view mpich_unforced =
    R"(    # MPICH's mpiexec passes these to all nodes. No algorithm stays forced.
    export MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=auto
    export MPIR_CVAR_ALLTOALLV_INTRA_ALGORITHM=auto
)";
constexpr std::string_view mpich_tree_on =
    R"(    # The file holds this release's choices for every collective, so do not use it with another.
    export MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE="$a2ascope_tuning/mpich.json"
)";
constexpr std::string_view mpich_earlier_tree_off = R"(    # Nor does an earlier file stay on.
    unset MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE MPIR_PARAM_COLL_SELECTION_TUNING_JSON_FILE
    unset MPICH_COLL_SELECTION_TUNING_JSON_FILE
)";

constexpr std::string_view file_stays_off =
    "    # Nothing beat the library's default, so its file stays off: following it would only cost each call time.\n";

std::string table_export(std::string_view variable) {
    return fmt::format("    export {}=\"$a2ascope_tuning/algorithms.table\"\n", variable);
}

/// One release's tree can name algorithms that another lacks, and that one then aborts.
std::string release_guard(const Target& target) {
    if (!target.mpich_tree || !target.library.starts_with("MPICH Version:")) return "";
    const std::string release = single_quoted(target.library.substr(target.library.rfind(' ') + 1));
    return fmt::format(
        R"sh(elif command -v mpichversion > /dev/null && [ "$(mpichversion | awk 'NR == 1 {{print $NF}}')" != {0} ]; then
    printf 'a2ascope: nothing is tuned, since the settings are for MPICH %s and PATH has another\n' {0} >&2
)sh",
        release);
}

std::string environment_script(const Target& target, const std::filesystem::path& folder, const std::string& needed,
                               std::string_view exports) {
    return fmt::format(R"sh({mark} for {library}. Source it before starting a job.
# Every node must see this folder under the same path: ranks that choose differently can hang.
# srun passes all variables to all nodes, unless --export says otherwise.
a2ascope_tuning={folder}
# In bash the folder may have been moved.
if [ -n "${{BASH_SOURCE:-}}" ] && [ -r "$(dirname -- "$BASH_SOURCE")/{needed}" ]; then
    a2ascope_tuning=$(CDPATH='' cd -- "$(dirname -- "$BASH_SOURCE")" > /dev/null && pwd)
fi
if [ ! -r "$a2ascope_tuning/{needed}" ]; then
    printf 'a2ascope: nothing is tuned, since %s is missing\n' "$a2ascope_tuning/{needed}" >&2
{guard}else
{exports}    # For "a2ascope run --algorithm auto".
{table}fi
unset a2ascope_tuning
)sh",
                       fmt::arg("mark", own_mark), fmt::arg("library", printable(target.library)),
                       fmt::arg("folder", single_quoted(std::filesystem::absolute(folder).string())),
                       fmt::arg("needed", needed), fmt::arg("guard", release_guard(target)),
                       fmt::arg("exports", exports), fmt::arg("table", table_export(exchange::table_variable)));
}

OutputFile commented_file(const char* name, std::string_view comment, const std::string& text) {
    return {name, fmt::format("{}{}\n{}", own_mark, comment, text), std::string(own_mark)};
}

using RulesByRanks = std::map<std::uint64_t, std::vector<SizeRule>>;

/// Removes the collective from `rules`. The result has an entry for 1 rank, which means what the file's first did.
RulesByRanks take_entries(Rules& rules, std::uint64_t id) {
    RulesByRanks by_ranks{{1, {SizeRule{}}}};
    const auto found = std::ranges::find(rules, id, &CollectiveRules::id);
    if (found == rules.end()) return by_ranks;
    for (const RanksEntry& entry : found->entries) {
        by_ranks[&entry == found->entries.data() ? 1 : entry.ranks] =
            entry.rules.empty() ? std::vector<SizeRule>(1) : entry.rules;
    }
    rules.erase(found);
    return by_ranks;
}

/// Larger communicators keep the rules that they had.
void set_for_one_size(RulesByRanks& by_ranks, std::uint64_t ranks, std::vector<SizeRule> chosen) {
    const std::vector<SizeRule> before = std::prev(by_ranks.upper_bound(ranks))->second;
    if (std::ranges::all_of(before, &SizeRule::keeps_default) && std::ranges::all_of(chosen, &SizeRule::keeps_default))
        return;
    by_ranks.try_emplace(ranks + 1, before);
    by_ranks[ranks] = std::move(chosen);
}

std::vector<SizeRule> size_rules_of(const Series& series) {
    std::vector<SizeRule> rules;
    for (const Band& band : series.bands[by_library]) {
        const auto number = static_cast<std::uint64_t>(series.contenders[band.contender].number);
        rules.push_back({band.block_bytes.first * series.ranks, number});
    }
    return rules;
}

/// The library's file, and the lines of `env.sh` that go with it.
struct LibrarySettings {
    OutputFile file;
    std::string exports;
};

/// Open MPI looks for a rule in every call of a collective that the file has, which the smallest calls feel.
LibrarySettings open_mpi_settings(std::span<const Series> all_series, const Rules& earlier) {
    Rules rules = open_mpi_rules(all_series, earlier);
    std::string exports = std::string(open_mpi_unforced) + table_export(exchange::forwarded_table_variable);
    if (std::ranges::all_of(rules, &CollectiveRules::keeps_default)) {
        exports.append(file_stays_off).append(open_mpi_earlier_rules_off);
    } else {
        std::erase_if(rules, std::mem_fn(&CollectiveRules::keeps_default));
        exports += open_mpi_rules_on;
    }
    return {commented_file("openmpi.rules",
                           ". A rule is: bytes, algorithm, fanout, segment.\n"
                           "# For MPI_Alltoall, bytes are those of a block times the ranks.",
                           format_rules(rules)),
            exports};
}

LibrarySettings mpich_settings(std::span<const Series> all_series, const std::string& built_in) {
    // MPICH takes any key for a condition, which leaves only white space to mark the file with.
    constexpr const char* mark = "{\t \t \n";
    std::string exports(mpich_unforced);
    if (std::ranges::any_of(all_series, &Series::changes_library)) {
        exports += mpich_tree_on;
    } else {
        exports.append(file_stays_off).append(mpich_earlier_tree_off);
    }
    return {{"mpich.json", mark + tuned_tree(built_in, all_series).substr(1), mark}, exports};
}

}  // namespace

Rules open_mpi_rules(std::span<const Series> all_series, Rules rules) {
    for (const Method method : {Method::alltoall, Method::alltoallv}) {
        const std::uint64_t id = method == Method::alltoall ? alltoall_id : alltoallv_id;
        RulesByRanks by_ranks = take_entries(rules, id);
        for (const Series& series : all_series) {
            if (series.method != method || (series.points.empty() && !series.changes_library())) continue;
            set_for_one_size(by_ranks, series.ranks, size_rules_of(series));
        }
        rules.push_back({id, {}});
        for (auto& entry : by_ranks) rules.back().entries.push_back({entry.first, std::move(entry.second)});
    }
    std::ranges::sort(rules, {}, &CollectiveRules::id);
    return rules;
}

exchange::Table own_table(std::span<const Series> all_series) {
    exchange::Table table;
    for (const Series& series : all_series) {
        for (const Band& band : series.bands[by_own]) {
            // Where too little is known, the built-in rule is a better guess than the library.
            const auto is_doubt = [&](const Point& point) {
                return band.block_bytes.holds(point.block_bytes) && is_unknown(series, point);
            };
            const bool is_open = series.points.empty() || std::ranges::any_of(series.points, is_doubt);
            if (band.contender == default_contender && is_open) continue;
            table.push_back({series.method == Method::alltoall ? Collective::alltoall : Collective::alltoallv,
                             {series.ranks, series.ranks},
                             series.nodes,
                             band.block_bytes,
                             series.contenders[band.contender].own});
        }
    }
    table.resize(std::min(table.size(), exchange::most_table_lines));
    return table;
}

std::vector<OutputFile> settings_files(std::span<const Series> all_series, const Target& target,
                                       const std::filesystem::path& folder) {
    std::vector<OutputFile> files{commented_file("algorithms.table", ", for a2ascope run --algorithm auto.",
                                                 exchange::format_table(own_table(all_series)))};
    std::string exports;
    if (target.is_open_mpi || target.mpich_tree) {
        LibrarySettings library = target.is_open_mpi ? open_mpi_settings(all_series, target.kept_rules)
                                                     : mpich_settings(all_series, *target.mpich_tree);
        files.push_back(std::move(library.file));
        exports = std::move(library.exports);
    }
    // Last, so that it never names a file that is not there yet.
    files.push_back({"env.sh", environment_script(target, folder, files.back().name, exports), std::string(own_mark)});
    return files;
}

}  // namespace a2ascope::tune
