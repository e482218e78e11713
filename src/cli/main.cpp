#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "cli/mpi_job.hpp"
#include "launch/mpi_family.hpp"

namespace {

int run_command_line(int argc, char** argv) {
    CLI::App app("Shows what an MPI application's all-to-all communication does.", "a2ascope");
    app.set_version_flag("--version", "a2ascope " A2ASCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "Example:\n"
        "  mpirun -np 4 a2ascope run -o app.a2a ./app\n"
        "  a2ascope report app.a2a");
    std::vector<std::string> application;
    a2ascope::add_run_command(app, application);
    a2ascope::add_report_command(app);
    a2ascope::add_view_command(app);
    a2ascope::add_html_command(app);
    a2ascope::add_plot_command(app);
    a2ascope::add_place_command(app);
    a2ascope::add_bench_command(app);
    a2ascope::add_survey_command(app);
    a2ascope::add_tune_command(app);
    a2ascope::add_import_command(app);
    a2ascope::add_export_command(app);
    a2ascope::add_diff_command(app);
    a2ascope::add_explain_command(app);
    a2ascope::add_recover_command(app);
    a2ascope::add_resolve_stacks_command(app);
    std::vector<std::string> words(argv + 1, argv + argc);
    application = a2ascope::split_off_application(app, words);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
        const auto is_job = [](const CLI::App* command) {
            return command->get_name() == "bench" || command->get_name() == "survey" || command->get_name() == "tune";
        };
        const bool is_repeat = std::ranges::any_of(app.get_subcommands(), is_job) && !a2ascope::is_first_rank() &&
                               dynamic_cast<const CLI::RuntimeError*>(&error) == nullptr;
        return is_repeat ? a2ascope::leave_message_to_first_rank(error.get_exit_code()) : app.exit(error);
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return 2;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        std::perror("a2ascope: cannot write to standard output");
        return 1;
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run_command_line(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "a2ascope: %s\n", error.what());
        return 1;
    }
}
