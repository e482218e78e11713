#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

struct Host {
    std::string name;
    std::vector<Rank> ranks;  ///< Rising.
};

/// Where the ranks ran.
struct HostMap {
    std::vector<Host> hosts;                  ///< In order of their lowest rank.
    std::vector<std::uint32_t> host_of_rank;  ///< Index in `hosts`, or `no_id` if the profile does not say.
};

HostMap map_hosts(const Profile& profile);
/// From each rank's host name, which is empty if unknown.
HostMap map_hosts(const std::vector<std::string>& host_names);

/// Leaves out a domain that all hosts share. An address has none.
std::vector<std::string> short_host_names(const HostMap& hosts);

/// The first of those with the most ranks. There must be a host.
const Host& fullest_host(const HostMap& map);

}  // namespace a2ascope
