#include "model/profile.hpp"

#include <algorithm>

namespace a2ascope {

bool Profile::complete() const {
    const auto finished = [](const RankInfo& rank) { return rank.state == RankState::finished; };
    return damage.empty() && !ranks.empty() && std::all_of(ranks.begin(), ranks.end(), finished);
}

MatrixId Profile::intern_matrix(std::uint32_t rank_set, std::span<const RowId> rows) {
    matrix_key_.assign(1, rank_set);
    matrix_key_.insert(matrix_key_.end(), rows.begin(), rows.end());
    return matrices_.intern(matrix_key_);
}

std::vector<Rank> sorted_ranks(const Group& group) {
    std::vector<Rank> ranks = group.ranks;
    std::sort(ranks.begin(), ranks.end());
    return ranks;
}

}  // namespace a2ascope
