#include <fmt/core.h>

#include <map>
#include <memory>

#include "cli/commands.hpp"
#include "cli/matrix_options.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "cli/progress.hpp"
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
    MatrixOptions matrix;
};

std::string matrix_comment(const MatrixOptions& options, const ChosenMatrix& chosen) {
    if (options.point_to_point) return "a2ascope: point-to-point totals";
    if (!chosen.pattern) return "a2ascope: the sum of all patterns times their weights";
    return fmt::format("a2ascope: one call of pattern {}, weight {}{}", chosen.pattern->number,
                       chosen.pattern->usage.calls, options.expected ? ", as its receivers expected it" : "");
}

void export_matrix(const ExportArguments& arguments, const ProfileFile& file) {
    const ChosenMatrix chosen =
        with_progress("Analysing", [&] { return choose_matrix(file.profile(), arguments.profile, arguments.matrix); });
    const auto progress = ProgressLine::while_writing(arguments.output);
    Output out(arguments.output, arguments.profile.path);
    write_matrix_market(out, chosen.matrix, matrix_comment(arguments.matrix, chosen));
    out.commit();
}

/// The calls that the formats other than a matrix hold.
struct ChosenCalls {
    ChosenCalls(const ExportArguments& arguments, const ProfileFile& file)
        : summary(summarise(file, arguments.profile.operations())),
          blocks(calls_of(file)),
          pattern(arguments.matrix.pattern ? &find_pattern(summary.patterns, *arguments.matrix.pattern) : nullptr) {}

    Summary summary;
    BlockSource blocks;
    const Pattern* pattern;
};

void export_tables(const ExportArguments& arguments, const ProfileFile& file) {
    const ChosenCalls calls(arguments, file);
    ProgressLine progress("Writing");
    write_csv_tables(arguments.output, arguments.profile.path, calls.summary, calls.blocks, calls.pattern,
                     progress.listener());
}

void export_timeline(const ExportArguments& arguments, const ProfileFile& file) {
    if (!file.profile().run.has_timestamps()) {
        throw Error(arguments.profile.path +
                    " has no timestamps, which a timeline needs: collective_profiler records only how long calls "
                    "take. Record with 'a2ascope run', or get the durations with --format csv");
    }
    const ChosenCalls calls(arguments, file);
    const CallTable table(calls.summary, calls.blocks, calls.pattern);
    auto progress = ProgressLine::while_writing(arguments.output);
    Output out(arguments.output, arguments.profile.path);
    write_perfetto_trace(out, calls.summary, table, progress.listener());
    out.commit();
}

void export_peer_files(const ExportArguments& arguments, const ProfileFile& file) {
    const ChosenCalls calls(arguments, file);
    const std::vector<std::string> notes = with_progress("Writing", [&] {
        return write_peer_files(arguments.output, arguments.profile.path, calls.summary, calls.blocks, calls.pattern);
    });
    for (const std::string& note : notes) print_message("note: " + note);
}

using Exporter = void (*)(const ExportArguments&, const ProfileFile&);

std::map<std::string, Exporter> exporters() {
    return {{"mtx", export_matrix},
            {"csv", export_tables},
            {"perfetto", export_timeline},
            {"collective-profiler", export_peer_files}};
}

void export_profile(const ExportArguments& arguments) {
    const MatrixOptions& matrix = arguments.matrix;
    if (arguments.format != "mtx" && (matrix.expected || matrix.point_to_point)) {
        throw Error("--expected and --point-to-point choose a matrix, and need --format mtx");
    }
    const ProfileFile file = open_profile(arguments.profile.path);
    exporters().at(arguments.format)(arguments, file);
    warn_of_missing_data(file.profile());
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
        ->transform(CLI::IsMember(exporters(), CLI::ignore_case));
    command.add_option("-o,--output", arguments->output, "The file or folder to write; - is standard output")
        ->type_name("OUT")
        ->required();
    arguments->matrix.add_to(command);
    command.footer(
        "Examples:\n"
        "  a2ascope export app.a2a --format mtx --pattern 1 -o pattern1.mtx\n"
        "  a2ascope export app.a2a --format perfetto -o app.json");
    command.callback([arguments] { export_profile(*arguments); });
}

}  // namespace a2ascope
