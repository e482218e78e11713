#include "present/report.hpp"

#include <iostream>
#include <map>
#include <memory>

#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"

namespace a2ascope {
namespace {

struct ReportArguments {
    ProfileOptions profile;
    ReportOptions report;
    bool json = false;
};

void report(const ReportArguments& arguments) {
    const OperationSet operations = arguments.profile.operations();
    const ProfileFile file = open_profile(arguments.profile.path);
    const Summary summary = summarise(file, operations);
    if (arguments.json) {
        const ProgressLine progress = ProgressLine::while_writing("-");
        write_json_report(std::cout, summary, arguments.report);
    } else {
        std::cout << with_progress("Analysing",
                                   [&] { return text_report(summary, arguments.report, style_of_standard_output()); });
    }
}

}  // namespace

void add_report_command(CLI::App& app) {
    const auto arguments = std::make_shared<ReportArguments>();
    const std::map<std::string, SortKey> keys{
        {"calls", SortKey::calls}, {"bytes", SortKey::bytes}, {"time", SortKey::time}};
    const auto set_sort = [arguments, keys](const std::string& name) { arguments->report.sort = keys.at(name); };

    CLI::App& command = *app.add_subcommand("report", "Print a profile's summary, patterns, findings and advice");
    arguments->profile.add_to(command);
    command.add_flag("--json", arguments->json, "Print JSON, with every pattern and call site");
    command.add_option("--top", arguments->report.top, "List N patterns, call sites and hosts (default: 10)")
        ->type_name("N")
        ->check(counting_number());
    command.add_option_function<std::string>("--sort", set_sort, "Order the lists by this; numbers stay the same")
        ->type_name("KEY")
        ->check(CLI::IsMember(keys));
    command.add_flag("--stacks", arguments->report.stacks,
                     "Print whole call stacks, and other ranks' where they differ");
    command.footer(
        "Examples:\n  a2ascope report app.a2a\n  a2ascope report app.a2a --op MPI_Alltoallv --sort time --top 5");
    command.callback([arguments] { report(*arguments); });
}

}  // namespace a2ascope
