#pragma once

#include <cstdint>
#include <filesystem>

#include "analysis/world_matrix.hpp"

namespace a2ascope {

/// Reads bytes by sender and receiver, from the coordinate or the array format, general or symmetric. Entries at one
/// place add up, and those of a file without values stand for `default_bytes`.
/// Throws an `Error` that names the line, also if the matrix is not one of `rank_count` ranks.
WorldMatrix read_matrix_market(const std::filesystem::path& path, std::uint32_t rank_count,
                               std::uint64_t default_bytes);

}  // namespace a2ascope
