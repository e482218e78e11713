#pragma once

#include <cstdint>
#include <vector>

#include "analysis/hosts.hpp"

namespace a2ascope {

/// Ranks of one host that between them may run on fewer cores than they number.
struct CrowdedCores {
    std::uint32_t host = 0;
    std::vector<Rank> ranks;
    std::uint64_t cores = 0;
};

/// At most one for each host. Ranks whose cores are unknown crowd nobody.
std::vector<CrowdedCores> find_crowded_cores(const Profile& profile, const HostMap& map);

}  // namespace a2ascope
