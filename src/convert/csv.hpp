#pragma once

#include <filesystem>

#include "analysis/block_source.hpp"
#include "analysis/summary.hpp"
#include "model/on_progress.hpp"

namespace a2ascope {

/// Writes the tables of docs/export.md into `folder`, which it makes if need be: all of them, or after an `Error` none.
/// With a `pattern`, the tables of calls, times and pairs hold only that one's. `source` is the profile's path.
void write_csv_tables(const std::filesystem::path& folder, const std::filesystem::path& source, const Summary& summary,
                      const BlockSource& blocks, const Pattern* pattern = nullptr,
                      const OnProgress& on_progress = ignore_progress);

}  // namespace a2ascope
