#include "analysis/hosts.hpp"

#include <algorithm>

namespace a2ascope {

HostMap map_hosts(const Profile& profile) {
    std::vector<std::string> host_names;
    host_names.reserve(profile.ranks.size());
    for (const RankInfo& rank : profile.ranks) host_names.push_back(rank.host);
    return map_hosts(host_names);
}

HostMap map_hosts(const std::vector<std::string>& host_names) {
    HostMap map;
    map.host_of_rank.assign(host_names.size(), no_id);
    InternTable<char> names;
    for (Rank rank = 0; rank < host_names.size(); ++rank) {
        const std::string& name = host_names[rank];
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

std::vector<std::string> short_host_names(const HostMap& hosts) {
    const auto domain = [](const Host& host) {
        return std::string_view(host.name).substr(std::min(host.name.find('.', 1), host.name.size()));
    };
    const auto has_common_domain = [&](const Host& host) {
        return domain(host) == domain(hosts.hosts.front()) &&
               domain(host).find_first_not_of(".0123456789") != std::string_view::npos;
    };
    const bool is_shared = std::ranges::all_of(hosts.hosts, has_common_domain);
    std::vector<std::string> names;
    names.reserve(hosts.hosts.size());
    for (const Host& host : hosts.hosts) {
        names.push_back(host.name.substr(0, host.name.size() - (is_shared ? domain(host).size() : 0)));
    }
    return names;
}

}  // namespace a2ascope
