#pragma once

#include <filesystem>

#include "cli/open_profile.hpp"
#include "cli/profile_options.hpp"
#include "view/views.hpp"

namespace a2ascope {

/// An open profile and the page's views of it.
struct PageSource {
    explicit PageSource(const ProfileOptions& options)
        : operations(options.operations()),
          file(open_profile(options.path)),
          views(summary, blocks_of(file), std::filesystem::weakly_canonical(options.path).filename().string()) {}

    OperationSet operations;
    ProfileFile file;
    Summary summary{file.profile(), operations};
    Views views;
};

}  // namespace a2ascope
