#include "analysis/weighted_rows.hpp"

#include <unordered_map>

#include "analysis/storage_order.hpp"

namespace a2ascope {

std::vector<PatternFamily> families_of(const Profile& profile, std::span<const Pattern> patterns) {
    std::vector<PatternFamily> families;
    std::unordered_map<std::uint32_t, std::size_t> family_of_rank_set;
    for (const auto& [id, weight] : in_order_of_storage(patterns)) {
        const Matrix matrix = profile.matrix(id);
        const auto [entry, is_new] = family_of_rank_set.try_emplace(profile.rank_set_of(id), families.size());
        if (is_new) families.push_back({matrix.ranks, {}});
        families[entry->second].members.push_back({matrix.rows.data(), weight});
    }
    return families;
}

}  // namespace a2ascope
