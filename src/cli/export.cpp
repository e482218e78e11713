#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <memory>

#include "analysis/text.hpp"
#include "analysis/world_matrix.hpp"
#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "convert/csv.hpp"
#include "convert/matrix_market.hpp"
#include "convert/peer_export/peer_export.hpp"
#include "convert/perfetto.hpp"

namespace a2ascope {
namespace {

struct ExportArguments {
    ProfileOptions profile;
    std::string format;
    std::string output;
    std::optional<std::uint64_t> pattern;
    bool sum = false;
    bool expected = false;
    bool point_to_point = false;
};

struct DescribedMatrix {
    WorldMatrix matrix;
    std::string description;
};

DescribedMatrix chosen_matrix(const ExportArguments& arguments, const Profile& profile) {
    if (arguments.point_to_point) {
        if (profile.run.origin != Origin::recorded) throw Error("collective_profiler does not record point-to-point");
        return {point_to_point_matrix(profile), "a2ascope: point-to-point totals"};
    }
    if (!run_time(profile).known.bytes) throw Error(arguments.profile.path + " has no counts, which a matrix needs");
    const Selection selection(profile, arguments.profile.operations());
    const std::vector<Pattern> patterns = number_patterns(selection);
    if (!arguments.pattern)
        return {sum_of_patterns(profile, patterns), "a2ascope: the sum of all patterns times their weights"};

    const Pattern& pattern = find_pattern(patterns, *arguments.pattern);
    const std::string description = "a2ascope: one call of pattern " + std::to_string(pattern.number) + ", weight " +
                                    std::to_string(pattern.usage.calls);
    if (arguments.expected)
        return {expected_matrix(selection, pattern), description + ", as its receivers expected it"};
    return {sent_matrix(profile, pattern), description};
}

void export_matrix(const ExportArguments& arguments, const ProfileFile& file) {
    const DescribedMatrix chosen = chosen_matrix(arguments, file.profile());
    Output out(arguments.output, arguments.profile.path);
    write_matrix_market(out, chosen.matrix, chosen.description);
    out.commit();
}

/// The calls that the formats other than a matrix hold.
struct ChosenCalls {
    ChosenCalls(const ExportArguments& arguments, const ProfileFile& file)
        : summary(file.profile(), arguments.profile.operations()),
          blocks(blocks_of(file)),
          pattern(arguments.pattern ? &find_pattern(summary.patterns, *arguments.pattern) : nullptr) {}

    Summary summary;
    BlockSource blocks;
    const Pattern* pattern;
};

void export_tables(const ExportArguments& arguments, const ProfileFile& file) {
    const ChosenCalls calls(arguments, file);
    write_csv_tables(arguments.output, arguments.profile.path, calls.summary, calls.blocks, calls.pattern);
}

void export_timeline(const ExportArguments& arguments, const ProfileFile& file) {
    if (!file.profile().run.has_timestamps()) {
        throw Error(arguments.profile.path +
                    " has no timestamps, which a timeline needs: collective_profiler records only how long calls "
                    "take. Record with 'a2ascope run', or get the durations with --format csv");
    }
    const ChosenCalls calls(arguments, file);
    const CallTable table(calls.summary, calls.blocks, calls.pattern);
    Output out(arguments.output, arguments.profile.path);
    write_perfetto_trace(out, calls.summary, table);
    out.commit();
}

void export_peer_files(const ExportArguments& arguments, const ProfileFile& file) {
    const ChosenCalls calls(arguments, file);
    const std::vector<std::string> notes =
        write_peer_files(arguments.output, arguments.profile.path, calls.summary, calls.blocks, calls.pattern);
    for (const std::string& note : notes) fmt::print(stderr, "a2ascope: note: {}\n", note);
}

using Exporter = void (*)(const ExportArguments&, const ProfileFile&);

std::map<std::string, Exporter> exporters() {
    return {{"mtx", export_matrix},
            {"csv", export_tables},
            {"perfetto", export_timeline},
            {"collective-profiler", export_peer_files}};
}

void export_profile(const ExportArguments& arguments) {
    if (arguments.format != "mtx" && (arguments.sum || arguments.expected || arguments.point_to_point)) {
        throw Error("--sum, --expected and --point-to-point choose a matrix, and need --format mtx");
    }
    const ProfileFile file = open_profile(arguments.profile.path);
    exporters().at(arguments.format)(arguments, file);
    for (const std::string& note : file.profile().run.notes)
        fmt::print(stderr, "a2ascope: note: {}\n", printable(note));
    if (!file.profile().complete()) {
        std::fputs("a2ascope: warning: the profile is incomplete; 'a2ascope report' says what is missing\n", stderr);
    }
}

}  // namespace

void add_export_command(CLI::App& app) {
    const auto arguments = std::make_shared<ExportArguments>();
    CLI::App& command = *app.add_subcommand("export", "Write a profile's matrices, calls or timeline for other tools");
    arguments->profile.add_to(command);
    command
        .add_option("--format", arguments->format,
                    "mtx: a Matrix Market file; csv: a folder of tables; perfetto: a timeline; "
                    "collective-profiler: a folder of that tool's files")
        ->type_name("FORMAT")
        ->required()
        ->check(CLI::IsMember(exporters()));
    command.add_option("-o,--output", arguments->output, "The file or folder to write; - is standard output")
        ->type_name("OUT")
        ->required();
    CLI::Option* pattern = command.add_option("--pattern", arguments->pattern, "Only pattern K of the report")
                               ->type_name("K")
                               ->check(counting_number());
    CLI::Option* sum = command.add_flag("--sum", arguments->sum, "Every pattern times its weight (the default matrix)");
    sum->excludes(pattern);
    command.add_flag("--expected", arguments->expected, "What the pattern's receivers expected")->needs(pattern);
    command.add_flag("--point-to-point", arguments->point_to_point, "The bytes of point-to-point messages")
        ->excludes(pattern, sum, command.get_option("--op"));
    command.callback([arguments] { export_profile(*arguments); });
}

}  // namespace a2ascope
