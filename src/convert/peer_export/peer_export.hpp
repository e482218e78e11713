#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/block_source.hpp"
#include "analysis/summary.hpp"

namespace a2ascope {

/// Writes the all-to-all calls of `summary`, or those of one `pattern`, into `folder` as gvallee/collective_profiler
/// ("the peer") and its analysis would: all of the files or, after an `Error`, none. `source` is the profile's path.
/// Returns what the user should know about the result, as sentences.
std::vector<std::string> write_peer_files(const std::filesystem::path& folder, const std::filesystem::path& source,
                                          const Summary& summary, const BlockSource& blocks,
                                          const Pattern* pattern = nullptr);

}  // namespace a2ascope
