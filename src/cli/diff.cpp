#include "present/diff.hpp"

#include <iostream>
#include <memory>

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

void diff_profiles(const DiffArguments& arguments) {
    const OperationSet operations = arguments.profile.operations();
    const ProfileFile file_a = open_profile(arguments.paths[0]);
    const ProfileFile file_b = open_profile(arguments.paths[1]);
    const Summary a = summarise(file_a, operations);
    const Summary b = summarise(file_b, operations);
    const std::size_t top = arguments.top.value_or(arguments.json ? SIZE_MAX : top_in_text);
    const Comparison comparison =
        with_progress("Comparing", [&] { return Comparison(a, calls_of(file_a), b, calls_of(file_b), top); });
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
