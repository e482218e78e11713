#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "merge/item.hpp"
#include "merge/scratch.hpp"
#include "model/on_progress.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// Takes stacks from `StackEncoder`, and returns the same stacks with functions, files and lines.
using StackResolver = std::function<std::string(std::string_view)>;

/// The root of the merge tree: writes all ranks' items as a profile.
void write_profile(ItemSource& items, const File& output, const StackResolver& resolve_stacks, Scratch& scratch);

/// The whole tree in one process, over the journals that a job left. Returns why any of them could not be read.
std::vector<std::string> merge_journals(std::span<const std::filesystem::path> node_files, const File& output,
                                        const StackResolver& resolve_stacks, Scratch& scratch,
                                        const OnProgress& on_progress = ignore_progress);

}  // namespace a2ascope
