#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace a2ascope {

/// Answers `a2ascope complete WORD...`, which the scripts in packaging/completion call with the words up to the cursor.
/// The first line is `files`, `folders` or `programs`, which the shell lists itself, or `words`. After that, each line
/// is a word that may replace the last one, a tab, and what the word means.
std::string completions(const CLI::App& app, std::vector<std::string> words);

}  // namespace a2ascope
