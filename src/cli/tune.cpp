#include "cli/commands.hpp"

namespace a2ascope {

void add_tune_command(CLI::App& /*app*/) {}

}  // namespace a2ascope
