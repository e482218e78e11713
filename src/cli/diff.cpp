#include "present/diff.hpp"

#include <algorithm>
#include <iostream>
#include <memory>

#include "analysis/for_both.hpp"
#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t top_in_text = 10;

struct DiffArguments {
    ProfileOptions profile;
    RunPaths paths;
    std::optional<std::size_t> top;
    bool json = false;
};

/// Folders are read in turn: that prints warnings, and libdw is not safe with threads.
std::array<ProfileFile, 2> open_both(const RunPaths& paths) {
    const auto open = [&](unsigned run) { return open_profile(paths[run]); };
    std::error_code missing;
    const auto is_file = [&](const std::string& path) { return std::filesystem::is_regular_file(path, missing); };
    return std::ranges::all_of(paths, is_file) ? for_both(open) : std::array{open(0), open(1)};
}

void diff_profiles(const DiffArguments& arguments) {
    const OperationSet operations = arguments.profile.operations();
    const std::array files = open_both(arguments.paths);
    const std::array runs = for_both([&](unsigned run) { return summarise(files[run], operations); });
    const std::size_t top = arguments.top.value_or(arguments.json ? SIZE_MAX : top_in_text);
    const Comparison comparison = with_progress(
        "Comparing", [&] { return Comparison(runs[0], calls_of(files[0]), runs[1], calls_of(files[1]), top); });
    if (arguments.json) {
        const ProgressLine progress = ProgressLine::while_writing("-");
        write_json_diff(std::cout, comparison, arguments.paths);
    } else {
        std::cout << text_diff(comparison, arguments.paths, style_of_standard_output());
    }
}

}  // namespace

void add_diff_command(CLI::App& app) {
    const auto arguments = std::make_shared<DiffArguments>();
    CLI::App& command = *app.add_subcommand("diff", "Show what changed between two runs");
    command.add_option("A", arguments->paths[0], "The profile from before the change")->required();
    command.add_option("B", arguments->paths[1], "The profile from after it")->required();
    arguments->profile.add_operations_to(command);
    command.add_flag("--json", arguments->json, "Print JSON, with every pattern and call site");
    command.add_option("--top", arguments->top, "List the N call sites and patterns that changed most (default: 10)")
        ->type_name("N")
        ->check(counting_number());
    command.footer("Example:\n  a2ascope diff before.a2a after.a2a");
    command.callback([arguments] { diff_profiles(*arguments); });
}

}  // namespace a2ascope
