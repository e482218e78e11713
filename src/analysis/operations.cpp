#include "analysis/operations.hpp"

#include <map>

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

std::vector<AlgorithmUsage> usage_by_algorithm(const Selection& selection) {
    std::map<std::pair<std::uint32_t, ServedBy>, AlgorithmUsage> sums;
    for (const KindId id : selection.kinds()) {
        const CallKind& kind = selection.profile().kinds[id];
        if (kind.served_by == ServedBy::not_asked) continue;
        AlgorithmUsage& sum = sums[{kind.operation.index(), kind.served_by}];
        sum.operation = kind.operation;
        sum.served_by = kind.served_by;
        sum.usage += selection.usage(id);
        sum.patterns.insert(kind.pattern);
    }
    std::vector<AlgorithmUsage> algorithms;
    algorithms.reserve(sums.size());
    for (auto& [key, sum] : sums) algorithms.push_back(std::move(sum));
    return algorithms;
}

}  // namespace a2ascope
