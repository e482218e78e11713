#include "placement/launch/binding.hpp"

#include <algorithm>
#include <map>

#include "analysis/cores.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t most_cpus_on_host = 1 << 16;

using CpuList = std::vector<std::uint32_t>;

/// The CPUs of each of the host's ranks, if all have as many and no two share one. Otherwise empty.
std::vector<CpuList> exclusive_cpus(const Profile& profile, const Host& host) {
    std::vector<CpuList> masks;
    std::vector<bool> is_taken(most_cpus_on_host);
    for (const Rank rank : host.ranks) {
        CpuList& mask = masks.emplace_back();
        for (const auto& [first, last] : parse_cores(profile.ranks[rank].cores)) {
            for (std::uint32_t cpu = first; cpu <= last; ++cpu) {
                if (cpu >= most_cpus_on_host || is_taken[cpu]) return {};
                is_taken[cpu] = true;
                mask.push_back(cpu);
            }
        }
        if (mask.empty() || mask.size() != masks.front().size()) return {};
    }
    return masks;
}

/// Linux on x86 numbers one thread of every core, and then the second of each: a core is "3,43".
bool has_second_threads(const std::vector<CpuList>& masks) {
    const std::size_t half = masks.front().size() / 2;
    if (masks.size() < 2 || masks.front().size() != 2 * half) return false;
    const std::uint32_t distance = masks.front()[half] - masks.front()[0];
    return std::all_of(masks.begin(), masks.end(), [&](const CpuList& mask) {
        for (std::size_t index = 0; index < half; ++index) {
            if (mask[index] >= distance || mask[half + index] != mask[index] + distance) return false;
        }
        return true;
    });
}

/// If the CPUs used on each socket follow each other from a multiple of some number, that number.
std::optional<std::uint32_t> socket_stride(const Profile& profile, const Host& host,
                                           const std::vector<CpuList>& masks) {
    std::map<std::int32_t, CpuList> cpus_of_socket;
    for (std::size_t index = 0; index < masks.size(); ++index) {
        CpuList& cpus = cpus_of_socket[profile.ranks[host.ranks[index]].socket];
        cpus.insert(cpus.end(), masks[index].begin(), masks[index].end());
    }
    const std::uint32_t stride =
        cpus_of_socket.size() == 1 ? 0 : std::ranges::min(std::next(cpus_of_socket.begin())->second);
    std::uint32_t start = 0;
    for (const auto& [socket, cpus] : cpus_of_socket) {
        const auto [first, last] = std::ranges::minmax(cpus);
        if (first != start || last + 1 != start + cpus.size()) return std::nullopt;
        start += stride;
    }
    return stride;
}

}  // namespace

std::optional<Binding> recorded_binding(const Profile& profile, const HostMap& map) {
    const auto has_cores = [](const RankInfo& rank) { return !rank.host.empty() && !rank.cores.empty(); };
    if (std::none_of(profile.ranks.begin(), profile.ranks.end(), has_cores)) return std::nullopt;

    const Host& fullest = fullest_host(map);
    const std::vector<CpuList> masks = exclusive_cpus(profile, fullest);
    const auto is_alike = [&](const Host& host) {
        const std::vector<CpuList> others = exclusive_cpus(profile, host);
        return !others.empty() && others.front().size() == masks.front().size();
    };
    const bool has_sockets = ranks_by_socket(profile, fullest).size() > 1;
    const Binding without_cores{.level = has_sockets ? BindTo::socket : BindTo::none,
                                .is_known = has_ranks_on_several_cpus(profile)};
    // A rank that is alone on its host has all cores to itself without being bound.
    if (masks.empty() || (masks.size() == 1 && masks.front().size() > 1) ||
        !std::all_of(map.hosts.begin(), map.hosts.end(), is_alike)) {
        return without_cores;
    }
    const auto cpus = static_cast<std::uint32_t>(masks.front().size());
    if (has_second_threads(masks)) return Binding{BindTo::core, cpus / 2, 2};

    // These CPUs may be cores, or threads that are numbered side by side. As threads they exist either way, but would
    // share cores if each core had one more that a batch system or a binding to single threads left out.
    const std::optional<std::uint32_t> stride = socket_stride(profile, fullest, masks);
    if (stride && profile.run.job_id.empty() && (cpus > 1 || !has_sockets)) {
        return Binding{BindTo::core, cpus, 1, true, *stride};
    }
    // The threads of a rank need its cores to themselves. A single one does as well on a socket.
    return cpus > 1 ? Binding{BindTo::core, cpus} : without_cores;
}

bool has_ranks_on_several_cpus(const Profile& profile) {
    return std::ranges::any_of(profile.ranks, [](const RankInfo& rank) {
        std::uint64_t cpus = 0;
        for (const auto& [first, last] : parse_cores(rank.cores)) cpus += std::uint64_t{last} - first + 1;
        return cpus > 1;
    });
}

std::vector<std::uint32_t> ranks_by_socket(const Profile& profile, const Host& host) {
    std::map<std::int32_t, std::uint32_t> count_of_socket;
    for (const Rank rank : host.ranks) ++count_of_socket[profile.ranks[rank].socket];
    if (count_of_socket.begin()->first < 0) return {static_cast<std::uint32_t>(host.ranks.size())};
    std::vector<std::uint32_t> counts;
    counts.reserve(count_of_socket.size());
    for (const auto& [socket, count] : count_of_socket) counts.push_back(count);
    return counts;
}

}  // namespace a2ascope
