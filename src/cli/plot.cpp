#include "cli/commands.hpp"

namespace a2ascope {

void add_plot_command(CLI::App& /*app*/) {}

}  // namespace a2ascope
