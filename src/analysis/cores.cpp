#include "analysis/cores.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <string_view>

namespace a2ascope {
namespace {

std::uint64_t count_distinct(std::vector<CoreRange> ranges) {
    std::sort(ranges.begin(), ranges.end());
    std::uint64_t count = 0;
    std::uint64_t first_uncounted = 0;
    for (const auto& [first, last] : ranges) {
        if (last < first_uncounted) continue;
        count += std::uint64_t{last} + 1 - std::max<std::uint64_t>(first, first_uncounted);
        first_uncounted = std::uint64_t{last} + 1;
    }
    return count;
}

/// Tries the host as a whole, then each set of ranks that are bound alike.
std::optional<CrowdedCores> crowding_on(const Profile& profile, const HostMap& map, std::uint32_t host) {
    std::map<std::vector<CoreRange>, std::vector<Rank>> ranks_by_binding;
    std::vector<CoreRange> all_cores;
    std::vector<Rank> all_ranks;
    for (const Rank rank : map.hosts[host].ranks) {
        const std::vector<CoreRange> binding = parse_cores(profile.ranks[rank].cores);
        if (binding.empty()) continue;
        ranks_by_binding[binding].push_back(rank);
        all_cores.insert(all_cores.end(), binding.begin(), binding.end());
        all_ranks.push_back(rank);
    }
    if (const std::uint64_t cores = count_distinct(all_cores); cores < all_ranks.size()) {
        return CrowdedCores{host, all_ranks, cores};
    }
    for (const auto& [binding, ranks] : ranks_by_binding) {
        if (const std::uint64_t cores = count_distinct(binding); cores < ranks.size()) {
            return CrowdedCores{host, ranks, cores};
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<CoreRange> parse_cores(std::string_view list) {
    std::vector<CoreRange> ranges;
    const char* const end = list.data() + list.size();
    for (const char* next = list.data(); next != end;) {
        CoreRange range;
        std::from_chars_result read = std::from_chars(next, end, range.first);
        range.second = range.first;
        if (read.ec == std::errc{} && read.ptr != end && *read.ptr == '-') {
            read = std::from_chars(read.ptr + 1, end, range.second);
        }
        if (read.ec != std::errc{} || range.second < range.first || (read.ptr != end && *read.ptr != ',')) return {};
        ranges.push_back(range);
        next = read.ptr == end ? end : read.ptr + 1;
    }
    return ranges;
}

std::vector<CrowdedCores> find_crowded_cores(const Profile& profile, const HostMap& map) {
    std::vector<CrowdedCores> crowded;
    for (std::uint32_t host = 0; host < map.hosts.size(); ++host) {
        if (std::optional<CrowdedCores> found = crowding_on(profile, map, host)) crowded.push_back(std::move(*found));
    }
    return crowded;
}

}  // namespace a2ascope
