#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace a2ascope {

// Each adds its subcommand, with a callback that does the work or throws.
void add_run_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_recover_command(CLI::App& app);
void add_resolve_stacks_command(CLI::App& app);

}  // namespace a2ascope
