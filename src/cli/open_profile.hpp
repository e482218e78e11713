#pragma once

#include <filesystem>

#include "store/profile_file.hpp"

namespace a2ascope {

/// Opens what the user calls a profile: the file or, after a job that did not reach its end, its journals.
ProfileFile open_profile(const std::filesystem::path& path);

}  // namespace a2ascope
