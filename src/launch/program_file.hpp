#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace a2ascope {

/// What the file of an application says about how it is linked. Nothing, for a script.
struct ProgramFile {
    bool statically_linked = false;
    std::vector<std::string> libraries;  ///< Those that it names itself.
};

ProgramFile inspect_program(const std::filesystem::path& path);

/// Looks for a bare name on PATH and then, as MPI launchers do, in the working folder.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace a2ascope
