#pragma once

#include <vector>

#include "analysis/selection.hpp"

namespace a2ascope {

struct OperationUsage {
    Operation operation;
    Usage usage;
};

/// The operations that have calls, by `Operation::index`.
std::vector<OperationUsage> usage_by_operation(const Selection& selection);

}  // namespace a2ascope
