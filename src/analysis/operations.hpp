#pragma once

#include <unordered_set>
#include <vector>

#include "analysis/selection.hpp"

namespace a2ascope {

struct OperationUsage {
    Operation operation;
    Usage usage;
};

/// The operations that have calls, by `Operation::index`.
std::vector<OperationUsage> usage_by_operation(const Selection& selection);

struct AlgorithmUsage {
    Operation operation;
    ServedBy served_by = ServedBy::not_asked;
    Usage usage = {};
    std::unordered_set<MatrixId> patterns = {};
};

/// By operation, and then by algorithm. Empty unless the run had `--algorithm`.
std::vector<AlgorithmUsage> usage_by_algorithm(const Selection& selection);

}  // namespace a2ascope
