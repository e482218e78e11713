#pragma once

#include <filesystem>

#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "view/views.hpp"

namespace a2ascope {

/// The profile may be left out, for the guide to the algorithms alone. The result tells whether it was given.
inline const CLI::Option& add_optional_profile(CLI::App& command, ProfileOptions& profile) {
    profile.add_to(command);
    CLI::Option* const path = command.get_option("PROFILE")->required(false);
    path->description(path->get_description() + "; without one, only the guide to the algorithms");
    command.get_option("--op")->needs(path);
    return *path;
}

/// An open profile and the page's views of it.
struct PageSource {
    PageSource(const ProfileOptions& options, const std::optional<Machine>& surveyed)
        : operations(options.operations()),
          file(open_profile(options.path)),
          views(summary, stored_blocks(), std::filesystem::weakly_canonical(options.path).filename().string(),
                surveyed) {}

    StoredBlocks stored_blocks() {
        return {blocks.count(), [this](std::size_t index, CallBlock& block) { blocks.read(index, block); }};
    }

    OperationSet operations;
    ProfileFile file;
    BlockReader blocks{file};
    Summary summary = summarise(file, operations);
    Views views;
};

}  // namespace a2ascope
