#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

/// By `MatrixId`, the bytes that one call of each of the summary's patterns sends from one host to another. Unknown for
/// a pattern with a rank whose host is.
std::vector<std::optional<std::uint64_t>> off_node_bytes_by_matrix(const Summary& summary);

}  // namespace a2ascope
