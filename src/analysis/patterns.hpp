#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/selection.hpp"

namespace a2ascope {

struct Pattern {
    std::uint32_t number = 0;  ///< From 1.
    MatrixId matrix = no_id;
    std::uint64_t bytes_per_call = 0;
    Usage usage;  ///< Its `calls` are the weight.
    OperationSet operations;
    std::vector<ServedBy> served_by = {};  ///< Rising. Empty unless the run had `--algorithm`.
};

/// Numbered by falling weight, then falling bytes, then rising lowest rank, then by content. The numbers depend only on
/// what was sent, so two runs that sent the same get the same.
std::vector<Pattern> number_patterns(const Selection& selection);

/// Throws an `Error` that says which numbers there are.
const Pattern& find_pattern(std::span<const Pattern> patterns, std::uint64_t number);

}  // namespace a2ascope
