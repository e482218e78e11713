#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/patterns.hpp"

namespace a2ascope {

struct WeightedMatrix {
    MatrixId matrix;
    std::uint64_t weight;
};

/// The patterns so that their rows are read from memory in sequence, which for very many is several times as fast.
inline std::vector<WeightedMatrix> in_order_of_storage(std::span<const Pattern> patterns) {
    std::vector<WeightedMatrix> matrices;
    matrices.reserve(patterns.size());
    for (const Pattern& pattern : patterns) matrices.push_back({pattern.matrix, pattern.usage.calls});
    std::ranges::sort(matrices, {}, &WeightedMatrix::matrix);
    return matrices;
}

}  // namespace a2ascope
