#pragma once

#include <filesystem>

#include "analysis/block_source.hpp"
#include "analysis/summary.hpp"
#include "journal/journal_folder.hpp"
#include "store/profile_file.hpp"

namespace a2ascope {

/// Opens what the user calls a profile: the file, the journals of a job that did not reach its end, or a folder of
/// collective_profiler's files.
ProfileFile open_profile(const std::filesystem::path& path);

/// These two show their progress, as opening does. `file` must outlive what they return.
Summary summarise(const ProfileFile& file, const OperationSet& operations);
BlockSource calls_of(const ProfileFile& file);

/// Tells, on standard error, what a file made from the profile lacks.
void warn_of_missing_data(const Profile& profile);

bool is_still_running(const JournalFolder& folder);

/// Writes the profile of the journals in `folder`, which it leaves as they are. Returns false if any was unreadable.
bool merge_folder(const JournalFolder& folder, const File& output);

}  // namespace a2ascope
