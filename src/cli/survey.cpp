#include "cli/commands.hpp"

namespace a2ascope {

void add_survey_command(CLI::App& /*app*/) {}

}  // namespace a2ascope
