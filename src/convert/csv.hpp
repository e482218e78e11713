#pragma once

#include <filesystem>
#include <functional>

#include "analysis/summary.hpp"
#include "model/call_block.hpp"

namespace a2ascope {

/// Visits the single calls of a profile, in the same order each time.
using BlockSource = std::function<void(const std::function<void(const CallBlock&)>&)>;

/// Writes the tables of docs/report.md into `folder`, which it makes if need be: all of them, or after an `Error` none.
/// With a `pattern`, the tables of calls, times and pairs hold only that one's. `source` is the profile's path.
void write_csv_tables(const std::filesystem::path& folder, const std::filesystem::path& source, const Summary& summary,
                      const BlockSource& blocks, const Pattern* pattern = nullptr);

}  // namespace a2ascope
