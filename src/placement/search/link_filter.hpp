#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// Tells from one bit that most pairs have no link, where a search of a unit's links misses the cache at every step.
class LinkFilter {
public:
    explicit LinkFilter(const Workload& workload)
        : row_bits_(row_bits_for(workload)), bits_(row_bits_ * workload.unit_count()) {
        for (Unit unit = 0; unit < workload.unit_count(); ++unit) {
            for (const Share& share : workload.shares[unit]) {
                for (const Link& link : workload.links_of(share)) bits_[index_of(unit, link.unit)] = true;
            }
        }
    }

    bool may_be_linked(Unit unit, Unit other) const { return bits_[index_of(unit, other)]; }

private:
    static std::size_t row_bits_for(const Workload& workload) {
        constexpr std::size_t bits_per_link = 8;
        const std::size_t units = std::max(1U, workload.unit_count());
        return std::bit_ceil(std::min(units, bits_per_link * workload.links.size() / units));
    }
    std::size_t index_of(Unit unit, Unit other) const { return unit * row_bits_ + (other & (row_bits_ - 1)); }

    std::size_t row_bits_;
    std::vector<bool> bits_;
};

}  // namespace a2ascope::search
