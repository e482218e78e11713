#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace a2ascope {

// Each adds its subcommand, with a callback that does the work or throws.
void add_run_command(CLI::App& app, const std::vector<std::string>& application);
void add_report_command(CLI::App& app);
void add_view_command(CLI::App& app);
void add_html_command(CLI::App& app);
void add_plot_command(CLI::App& app);
void add_place_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_survey_command(CLI::App& app);
void add_tune_command(CLI::App& app);
void add_import_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_diff_command(CLI::App& app);
void add_explain_command(CLI::App& app);
void add_recover_command(CLI::App& app);
void add_resolve_stacks_command(CLI::App& app);

/// Removes from a `run` command line the application and its arguments, which no parser may interpret.
std::vector<std::string> split_off_application(const CLI::App& app, std::vector<std::string>& words);

/// Null if there is none of that name.
const CLI::App* find_command(const CLI::App& app, const std::string& name);

}  // namespace a2ascope

/// Does what the program's arguments say, and returns the exit status. The entry of the module that holds the commands.
extern "C" [[gnu::visibility("default")]] int a2ascope_command_line(const std::vector<std::string>& words);
