#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "tune/results.hpp"

// MPICH chooses algorithms by a tree of conditions, in JSON. A file replaces the whole tree, and a collective that it
// lacks crashes. So the file is the library's own tree, with branches for the tuned sizes put in.

namespace a2ascope::tune {

/// The tree that is compiled into the library, if it has one of the form that `tuned_tree` changes.
std::optional<std::string> built_in_tree(const std::filesystem::path& library_file);

/// Calls in place, on intercommunicators and on other sizes keep their branches.
std::string tuned_tree(std::string tree, std::span<const Series> all_series);

}  // namespace a2ascope::tune
