#include "analysis/hosts.hpp"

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

}  // namespace a2ascope
