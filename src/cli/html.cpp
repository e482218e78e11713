#include "cli/commands.hpp"

namespace a2ascope {

void add_html_command(CLI::App& /*app*/) {}

}  // namespace a2ascope
