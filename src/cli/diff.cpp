#include "present/diff.hpp"

#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "cli/terminal.hpp"

namespace a2ascope {
namespace {

struct DiffArguments {
    ProfileOptions profile;
    DiffOptions diff;
    bool json = false;
};

void diff_profiles(const DiffArguments& arguments) {
    const OperationSet operations = arguments.profile.operations();
    const ProfileFile file_a = open_profile(arguments.diff.paths[0]);
    const ProfileFile file_b = open_profile(arguments.diff.paths[1]);
    const Summary a(file_a.profile(), operations);
    const Summary b(file_b.profile(), operations);
    const Comparison comparison(a, blocks_of(file_a), b, blocks_of(file_b));
    if (arguments.json) {
        write_json_diff(std::cout, comparison, arguments.diff);
    } else {
        std::cout << text_diff(comparison, arguments.diff, style_of_standard_output());
    }
}

}  // namespace

void add_diff_command(CLI::App& app) {
    const auto arguments = std::make_shared<DiffArguments>();
    CLI::App& command = *app.add_subcommand("diff", "Show what changed between two runs");
    command.add_option("A", arguments->diff.paths[0], "The profile from before the change")->required();
    command.add_option("B", arguments->diff.paths[1], "The profile from after it")->required();
    arguments->profile.add_operations_to(command);
    command.add_flag("--json", arguments->json, "Print JSON, with every pattern and call site");
    command
        .add_option("--top", arguments->diff.top, "List the N call sites and patterns that changed most (default: 10)")
        ->type_name("N")
        ->check(counting_number());
    command.callback([arguments] { diff_profiles(*arguments); });
}

}  // namespace a2ascope
