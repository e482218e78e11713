#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "placement/search/random.hpp"
#include "placement/search/traffic.hpp"
#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// Shows a matrix to its visitor, as often as asked.
using Messages = std::function<void(const VisitSenders&)>;

/// A matrix as shares and links, by position. What each position sends and receives in all is always exact.
struct Sketch {
    std::vector<Share> shares;
    std::vector<std::vector<Link>> links;
    bool is_uniform = false;
    bool has_factors = false;
    std::uint64_t cells_read = 0;
};

struct SketchLimits {
    std::uint64_t cells;       ///< How many may become links. A larger matrix is sampled, unless factors describe it.
    bool may_have_factors;     ///< They take memory for every node.
    bool may_read_every_cell;  ///< If not, a larger matrix becomes factors alone.
};

/// The matrix of `size` positions, times `weight`.
Sketch sketch_matrix(std::uint32_t size, const Messages& messages, double weight, const SketchLimits& limits,
                     Random& random);

}  // namespace a2ascope::search
