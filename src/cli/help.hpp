#pragma once

#include <string>

#include "cli/commands.hpp"

namespace a2ascope {

/// `--help` of the program or of one command, which `name` calls. CLI11's own has lines of any length, and its later
/// releases break up the examples.
std::string help_text(const CLI::App* command, const std::string& name, CLI::AppFormatMode mode);

/// What stands for an option's value, such as FILE. Empty for a flag. One with a colon needs `option_text`.
std::string value_placeholder(const CLI::Option& option);

/// The values to which CLI11 confines an option, if it does.
std::vector<std::string> listed_choices(const CLI::Option& option);

}  // namespace a2ascope
