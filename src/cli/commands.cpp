#include "cli/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "analysis/text.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/mpi_job.hpp"
#include "launch/mpi_family.hpp"

namespace a2ascope {
namespace {

constexpr int usage_status = 2;

void add_commands(CLI::App& app, const std::vector<std::string>& application) {
    app.set_version_flag("--version", "a2ascope " A2ASCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.formatter_fn(help_text);

    app.group("Making a profile");  // A command takes the group that the program has when it is added.
    add_run_command(app, application);
    add_recover_command(app);
    add_import_command(app);
    app.group("Reading one");
    add_report_command(app);
    add_view_command(app);
    add_html_command(app);
    add_plot_command(app);
    add_diff_command(app);
    add_place_command(app);
    add_export_command(app);
    app.group("Learning");
    add_explain_command(app);
    app.group(job_command_group);
    add_bench_command(app);
    add_survey_command(app);
    add_tune_command(app);
    add_resolve_stacks_command(app);

    app.footer(
        "'a2ascope COMMAND --help' gives a command's options.\n\n"
        "Examples:\n"
        "  mpirun -np 4 a2ascope run -o app.a2a ./app\n"
        "  a2ascope report app.a2a");
}

/// Prints the message or the help that `error` stands for, and returns the exit status.
int explain_parse_error(const CLI::App& app, const CLI::ParseError& error) {
    const bool is_repeat = std::ranges::any_of(app.get_subcommands(), is_job_command) && !is_first_rank() &&
                           dynamic_cast<const CLI::RuntimeError*>(&error) == nullptr;
    return is_repeat ? leave_message_to_first_rank(error.get_exit_code()) : app.exit(error);
}

int run_command_line(std::vector<std::string> words) {
    CLI::App app("Shows what an MPI application's all-to-all communication does.", "a2ascope");
    std::vector<std::string> application;
    add_commands(app, application);
    if (words.size() > 1 && words.front() == "complete") {
        fmt::print("{}", completions(app, {words.begin() + 1, words.end()}));
        return 0;
    }
    if (!words.empty() && !words.front().starts_with('-') && find_command(app, words.front()) == nullptr) {
        fmt::print(stderr, "a2ascope: there is no command '{}'; --help lists them\n", printable(words.front()));
        return usage_status;
    }

    application = split_off_application(app, words);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
        return explain_parse_error(app, error);
    }
    if (!app.get_subcommands().empty()) return 0;
    fmt::print(stderr, "{}", app.help());
    return usage_status;
}

}  // namespace

const CLI::App* find_command(const CLI::App& app, const std::string& name) {
    const auto found = app.get_subcommands([&](const CLI::App* command) { return command->check_name(name); });
    return found.empty() ? nullptr : found.front();
}

}  // namespace a2ascope

int a2ascope_command_line(const std::vector<std::string>& words) {
    const int status = a2ascope::run_command_line(words);
    if (status != 0 || (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)) return status;
    std::perror("a2ascope: cannot write to standard output");
    return 1;
}
