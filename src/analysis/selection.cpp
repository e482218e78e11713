#include "analysis/selection.hpp"

namespace a2ascope {

Selection::Selection(const Profile& profile, OperationSet operations)
    : profile_(&profile), operations_(operations), bytes_per_call_(profile.kinds.size()) {
    // Matrices share rows and kinds share matrices, so each is added up once.
    std::vector<std::uint64_t> row_sums(profile.row_count());
    for (RowId row = 0; row < row_sums.size(); ++row) row_sums[row] = row_sum(profile.row(row));
    std::vector<std::uint64_t> matrix_sums(profile.matrix_count());
    for (MatrixId matrix = 0; matrix < matrix_sums.size(); ++matrix) {
        for (const RowId row : profile.matrix(matrix).rows) matrix_sums[matrix] += row_sums[row];
    }

    for (KindId id = 0; id < profile.kinds.size(); ++id) {
        const CallKind& kind = profile.kinds[id];
        if (kind.unfinished || !operations[kind.operation.index()] || profile.kind_totals[id].calls == 0) continue;
        kinds_.push_back(id);
        bytes_per_call_[id] = kind.pattern == no_id ? row_sums[kind.sent] : matrix_sums[kind.pattern];
    }
}

}  // namespace a2ascope
