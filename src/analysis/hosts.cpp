#include "analysis/hosts.hpp"

#include <algorithm>

namespace a2ascope {

HostMap map_hosts(const Profile& profile) {
    HostMap map;
    map.host_of_rank.assign(profile.ranks.size(), no_id);
    InternTable<char> names;
    for (Rank rank = 0; rank < profile.ranks.size(); ++rank) {
        const std::string& name = profile.ranks[rank].host;
        if (name.empty()) continue;
        const std::uint32_t host = names.intern(name);
        if (host == map.hosts.size()) map.hosts.push_back({name, {}});
        map.hosts[host].ranks.push_back(rank);
        map.host_of_rank[rank] = host;
    }
    return map;
}

const Host& fullest_host(const HostMap& map) {
    return *std::ranges::max_element(map.hosts, {}, [](const Host& host) { return host.ranks.size(); });
}

}  // namespace a2ascope
