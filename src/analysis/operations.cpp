#include "analysis/operations.hpp"

namespace a2ascope {

std::vector<OperationUsage> usage_by_operation(const Selection& selection) {
    std::vector<OperationUsage> operations(Operation::count);
    for (const KindId kind : selection.kinds()) {
        const Operation operation = selection.profile().kinds[kind].operation;
        operations[operation.index()].operation = operation;
        operations[operation.index()].usage += selection.usage(kind);
    }
    std::erase_if(operations, [](const OperationUsage& operation) { return operation.usage.calls == 0; });
    return operations;
}

}  // namespace a2ascope
