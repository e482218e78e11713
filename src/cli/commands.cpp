#include "cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "analysis/text.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/mpi_job.hpp"
#include "launch/mpi_family.hpp"

namespace a2ascope {
namespace {

constexpr int usage_status = 2;

std::string parse_error_message(const CLI::App* app, const CLI::Error& error) {
    const bool is_extra = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;  // CLI11 may list those backwards.
    const std::string cause = is_extra ? "unexpected: " + CLI::detail::join(app->remaining(true), " ") : error.what();
    const std::string command = app->get_subcommands().empty() ? "" : app->get_subcommands().front()->get_name() + " ";
    return fmt::format("a2ascope: {}; see 'a2ascope {}--help'\n", printable(cause), command);
}

void add_commands(CLI::App& app, const std::vector<std::string>& application) {
    app.set_version_flag("--version", "a2ascope " A2ASCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.formatter_fn(help_text);
    app.failure_message(parse_error_message);

    app.group("Making a profile");  // Commands added from here on take it, unless they have their own.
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

/// The launcher usually ends the job meanwhile, because rank 0 has met the same mistake and explained it. If rank 0 has
/// another command line, this rank's message is still printed.
void let_first_rank_speak() {
    if (!is_first_rank()) std::this_thread::sleep_for(std::chrono::seconds(3));
}

/// Prints the message or the help that `error` stands for, and returns the exit status.
int explain_parse_error(const CLI::App& app, const CLI::ParseError& error) {
    const int status = error.get_exit_code();
    if (dynamic_cast<const CLI::RuntimeError*>(&error) != nullptr) return status;  // The command has explained it.
    if (std::ranges::any_of(app.get_subcommands(), is_job_command) && !is_first_rank()) {
        return leave_message_to_first_rank(status);
    }
    if (status != 0) let_first_rank_speak();
    return app.exit(error);
}

int explain_unknown_command(const CLI::App& app, const std::string& word) {
    std::string advice = "choose from";
    for (const CLI::App* command : app.get_subcommands({})) {
        if (!command->get_group().empty()) advice += " " + command->get_name() + ",";
    }
    advice.pop_back();
    const auto program = find_program(word);
    if (program && ::access(program->c_str(), X_OK) == 0) advice = "to record it: a2ascope run " + printable(word);
    let_first_rank_speak();
    fmt::print(stderr, "a2ascope: '{}' is not a command; {}\n", printable(word), advice);
    return usage_status;
}

int run_command_line(std::vector<std::string> words) {
    CLI::App app("Shows what an MPI application's all-to-all communication does.", "a2ascope");
    std::vector<std::string> application;
    add_commands(app, application);
    if (words.size() > 1 && words.front() == "complete") {
        fmt::print("{}", completions(app, {words.begin() + 1, words.end()}));
        return 0;
    }
    if (!words.empty() && words.front() == "help") {
        words = words.size() == 1 ? std::vector<std::string>{} : std::vector{words[1]};
        words.emplace_back("--help");
    }
    if (!words.empty() && !words.front().starts_with('-') && find_command(app, words.front()) == nullptr) {
        return explain_unknown_command(app, words.front());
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
