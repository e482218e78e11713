#include "model/finding.hpp"

#include <algorithm>

namespace a2ascope {

void add_occurrences(CheckFinding& total, CheckFinding other) {
    if (total.message.empty()) std::swap(total, other);
    total.count += other.count;
    if (total.sides.size() != 1 || other.sides.size() != 1) return;
    std::vector<Rank>& ranks = total.sides.front().ranks;
    std::vector<Rank>& more = other.sides.front().ranks;
    if (ranks.size() < more.size()) ranks.swap(more);
    for (const Rank rank : more) {
        const auto place = std::lower_bound(ranks.begin(), ranks.end(), rank);
        if (place == ranks.end() || *place != rank) ranks.insert(place, rank);
    }
}

}  // namespace a2ascope
