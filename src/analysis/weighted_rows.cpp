#include "analysis/weighted_rows.hpp"

#include <algorithm>
#include <unordered_map>

namespace a2ascope {

std::vector<PatternFamily> families_of(const Profile& profile, std::span<const Pattern> patterns) {
    std::vector<PatternFamily> families;
    std::unordered_map<std::uint32_t, std::size_t> family_of_rank_set;
    for (const Pattern& pattern : patterns) {
        const Matrix matrix = profile.matrix(pattern.matrix);
        const auto [entry, is_new] =
            family_of_rank_set.try_emplace(profile.rank_set_of(pattern.matrix), families.size());
        if (is_new) families.push_back({matrix.ranks, {}});
        families[entry->second].members.push_back({matrix.rows.data(), pattern.usage.calls});
    }
    // In order of storage, rows are read from memory in sequence rather than at random.
    for (PatternFamily& family : families) std::ranges::sort(family.members, {}, &PatternFamily::Member::rows);
    return families;
}

}  // namespace a2ascope
