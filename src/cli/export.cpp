#include <cstdio>
#include <memory>

#include "analysis/world_matrix.hpp"
#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "convert/csv.hpp"
#include "convert/matrix_market.hpp"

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
    if (arguments.point_to_point) return {point_to_point_matrix(profile), "a2ascope: point-to-point totals"};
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

void export_tables(const ExportArguments& arguments, const ProfileFile& file) {
    if (arguments.sum || arguments.expected || arguments.point_to_point) {
        throw Error("--sum, --expected and --point-to-point choose a matrix, and need --format mtx");
    }
    const Summary summary(file.profile(), arguments.profile.operations());
    write_csv_tables(
        arguments.output, arguments.profile.path, summary, [&](const auto& visit) { file.for_each_block(visit); },
        arguments.pattern ? &find_pattern(summary.patterns, *arguments.pattern) : nullptr);
}

void export_profile(const ExportArguments& arguments) {
    const ProfileFile file = open_profile(arguments.profile.path);
    (arguments.format == "mtx" ? export_matrix : export_tables)(arguments, file);
    if (!file.profile().complete()) {
        std::fputs("a2ascope: warning: the profile is incomplete; 'a2ascope report' says what is missing\n", stderr);
    }
}

}  // namespace

void add_export_command(CLI::App& app) {
    const auto arguments = std::make_shared<ExportArguments>();
    CLI::App& command = *app.add_subcommand("export", "Write a profile's matrices or tables for other tools");
    arguments->profile.add_to(command);
    command.add_option("--format", arguments->format, "mtx: a Matrix Market file; csv: a folder of tables")
        ->type_name("FORMAT")
        ->required()
        ->check(CLI::IsMember({"mtx", "csv"}));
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
