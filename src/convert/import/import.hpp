#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "store/file.hpp"

namespace a2ascope {

struct ImportOptions {
    std::uint32_t precision_ppm = 0;
    std::vector<std::uint64_t> jobs = {};  ///< Whose times to use where the folder has several; otherwise the latest.
};

/// Writes the profile of a folder of collective_profiler's files, and returns its notes on what is missing. Throws an
/// `Error` with the file, the line and the cause where the folder is broken or ambiguous.
std::vector<std::string> import_folder(const std::filesystem::path& path, const File& output,
                                       const ImportOptions& options = {});

}  // namespace a2ascope
