#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/hosts.hpp"

namespace a2ascope {

/// First and last core.
using CoreRange = std::pair<std::uint32_t, std::uint32_t>;

/// Reads "0-3,8"; nothing if it is not such a list.
std::vector<CoreRange> parse_cores(std::string_view list);

/// Ranks of one host that between them may run on fewer cores than they number.
struct CrowdedCores {
    std::uint32_t host = 0;
    std::vector<Rank> ranks;
    std::uint64_t cores = 0;
};

/// At most one for each host. Ranks whose cores are unknown crowd nobody.
std::vector<CrowdedCores> find_crowded_cores(const Profile& profile, const HostMap& map);

}  // namespace a2ascope
