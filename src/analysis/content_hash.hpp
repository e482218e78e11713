#pragma once

#include <cstdint>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

/// By `MatrixId`, a hash of the ranks and their bytes, which is the same in any profile.
std::vector<std::uint64_t> content_hashes(const Profile& profile);

}  // namespace a2ascope
