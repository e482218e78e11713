#include "placement/launch/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "model/ascii.hpp"
#include "model/error.hpp"
#include "placement/launch/host_names.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

using SlotCounts = std::vector<std::uint32_t>;

std::uint64_t all_slots(const SlotCounts& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

/// With no host above `limit` or, if the ranks do not fit so, above the least limit with which they do.
SlotCounts limited(const SlotCounts& counts, std::uint32_t limit, std::uint32_t rank_count) {
    const auto up_to = [&](std::uint32_t most) {
        SlotCounts fewer = counts;
        for (std::uint32_t& count : fewer) count = std::min(count, most);
        return fewer;
    };
    for (std::uint32_t enough = rank_count; limit < enough;) {
        const std::uint32_t middle = std::midpoint(limit, enough);
        if (all_slots(up_to(middle)) >= rank_count) {
            enough = middle;
        } else {
            limit = middle + 1;
        }
    }
    return up_to(limit);
}

/// How many ranks each host takes. Where a number can be read in two ways, the one that puts fewer ranks on a node
/// comes first, and holds if all ranks fit.
SlotCounts ranks_that_fit(const Profile& profile, const HostMap& map, const Allocation& allocation,
                          const Binding& binding, const BindingChoice& chosen) {
    const std::uint32_t rank_count = profile.run.rank_count;
    const auto each = [&](auto ranks_on) {
        SlotCounts counts(allocation.hosts.size());
        std::transform(allocation.hosts.begin(), allocation.hosts.end(), counts.begin(), ranks_on);
        return counts;
    };
    if (allocation.source == Allocation::Source::recorded) return each([](const auto& host) { return host.slots; });

    const auto recorded = narrow<std::uint32_t>(map.hosts.empty() ? 0 : fullest_host(map).ranks.size());
    const auto even_share = narrow<std::uint32_t>((rank_count - 1) / allocation.hosts.size() + 1);
    const bool is_slurm = allocation.source == Allocation::Source::slurm;
    const auto by_cores = [&](const AllocatedHost& host) {
        if (host.slots > 0) return host.slots / (is_slurm ? binding.cpus_per_rank() : binding.cores_per_rank);
        return host.tasks > 0 ? host.tasks : recorded > 0 ? recorded : even_share;
    };
    SlotCounts counts = each(by_cores);
    // Slurm's CPUs may be hardware threads, and a rank without cores of its own may have run threads on several.
    bool may_crowd =
        has_ranks_on_several_cpus(profile) && recorded_binding(profile, map).value_or(Binding{}).level != BindTo::core;
    if (is_slurm) {
        SlotCounts asked = each([&](const AllocatedHost& host) { return std::min(host.tasks, by_cores(host)); });
        // A job that asks for no number of tasks may be given one for each CPU.
        may_crowd |= all_slots(asked) < rank_count || asked == counts;
        if (all_slots(asked) >= rank_count) counts = std::move(asked);
    }
    if (may_crowd && !chosen.cores_per_rank) counts = limited(counts, std::max(recorded, even_share), rank_count);
    if (is_slurm || all_slots(counts) >= rank_count) return counts;
    // No more ranks than a recorded host had are known to find their cores.
    return each([&](const AllocatedHost& host) {
        return host.slots > 0 && host.slots <= recorded ? host.slots : by_cores(host);
    });
}

[[noreturn]] void fail_for_slots(std::uint32_t rank_count, std::uint64_t slots, const Allocation& allocation,
                                 const Binding& binding) {
    const bool is_slurm = allocation.source == Allocation::Source::slurm;
    std::string message = fmt::format("the profile has {}, but {} has room for only {} on {}",
                                      format_count(rank_count, "rank"), is_slurm ? "this Slurm job" : "the host file",
                                      format_count(slots), format_count(allocation.hosts.size(), "host"));
    if (binding.cores_per_rank > 1) {
        message += fmt::format(", at {} cores for each rank (see --cores-per-rank)", binding.cores_per_rank);
    }
    if (is_slurm) {
        message += "; to plan for other hosts, give --hostfile or --recorded-hosts";
    } else if (std::any_of(allocation.hosts.begin(), allocation.hosts.end(),
                           [](const AllocatedHost& host) { return host.slots == 0; })) {
        message += "; a host without 'slots=N' counts as large as the recorded ones";
    }
    throw Error(message);
}

/// Gives the hosts that have no node yet the free nodes, the largest to the largest. False if one does not fit.
bool pair_by_size(const HostMap& map, const std::vector<Node>& nodes, std::vector<std::uint32_t>& node_of_host) {
    std::vector<std::uint32_t> hosts;
    std::vector<bool> is_taken(nodes.size());
    for (std::uint32_t host = 0; host < map.hosts.size(); ++host) {
        if (node_of_host[host] == no_id) {
            hosts.push_back(host);
        } else {
            is_taken[node_of_host[host]] = true;
        }
    }
    std::vector<std::uint32_t> free_nodes;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (!is_taken[node]) free_nodes.push_back(node);
    }
    std::ranges::stable_sort(hosts, std::greater{}, [&](std::uint32_t host) { return map.hosts[host].ranks.size(); });
    std::ranges::stable_sort(free_nodes, std::greater{}, [&](std::uint32_t node) { return slots_of(nodes[node]); });
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        if (slots_of(nodes[free_nodes[index]]) < map.hosts[hosts[index]].ranks.size()) return false;
        node_of_host[hosts[index]] = free_nodes[index];
    }
    return true;
}

std::string without_domain(std::string_view name) {
    return lower_case(short_host_name(name));
}

}  // namespace

Allocation recorded_allocation(const Profile& profile, const HostMap& map) {
    std::vector<Rank> homeless;
    for (Rank rank = 0; rank < profile.ranks.size(); ++rank) {
        if (map.host_of_rank[rank] == no_id) homeless.push_back(rank);
    }
    if (!homeless.empty()) {
        throw Error(fmt::format("the profile does not say where {} ran; name the hosts with --hostfile",
                                map.hosts.empty() ? "its ranks" : format_ranks(homeless)));
    }
    Allocation allocation{Allocation::Source::recorded, {}};
    for (const Host& host : map.hosts) {
        allocation.hosts.push_back({host.name, narrow<std::uint32_t>(host.ranks.size())});
    }
    return allocation;
}

std::vector<Node> usable_nodes(const Profile& profile, const HostMap& map, const Allocation& allocation,
                               const Binding& binding, const BindingChoice& chosen) {
    const std::uint32_t rank_count = profile.run.rank_count;
    const SlotCounts counts = ranks_that_fit(profile, map, allocation, binding, chosen);
    if (all_slots(counts) < rank_count) fail_for_slots(rank_count, all_slots(counts), allocation, binding);
    std::vector<Node> nodes;
    for (std::size_t host = 0; host < counts.size(); ++host) {
        if (counts[host] > 0) nodes.push_back({allocation.hosts[host].name, {std::min(counts[host], rank_count)}});
    }
    return nodes;
}

std::uint32_t slots_of(const Node& node) {
    return narrow<std::uint32_t>(all_slots(node.socket_slots));
}

std::optional<std::vector<std::uint32_t>> stand_ins(const HostMap& map, const std::vector<Node>& nodes) {
    if (map.hosts.size() > nodes.size() || std::ranges::count(map.host_of_rank, no_id) > 0) return std::nullopt;
    std::unordered_multimap<std::string, std::uint32_t> unclaimed;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) unclaimed.emplace(without_domain(nodes[node].name), node);

    std::vector<std::uint32_t> node_of_host(map.hosts.size(), no_id);
    for (std::uint32_t index = 0; index < map.hosts.size(); ++index) {
        const Host& host = map.hosts[index];
        const auto [first, last] = unclaimed.equal_range(without_domain(host.name));
        const auto found = std::find_if(first, last, [&](const auto& entry) {
            const Node& node = nodes[entry.second];
            return is_same_host(node.name, host.name) && slots_of(node) >= host.ranks.size();
        });
        if (found == last) continue;
        node_of_host[index] = found->second;
        unclaimed.erase(found);
    }
    if (pair_by_size(map, nodes, node_of_host)) return node_of_host;
    // A host may have kept a node by its name that a larger one needs.
    node_of_host.assign(map.hosts.size(), no_id);
    if (pair_by_size(map, nodes, node_of_host)) return node_of_host;
    return std::nullopt;
}

void divide_into_sockets(Node& node, const std::vector<std::uint32_t>& limits) {
    const std::uint32_t slots = slots_of(node);
    const bool is_limited = slots <= all_slots(limits);
    node.socket_slots.assign(std::min<std::size_t>(limits.size(), slots), 0);
    for (std::uint32_t dealt = 0, turn = 0; dealt < slots; ++turn) {
        const std::size_t socket = turn % node.socket_slots.size();
        if (is_limited && node.socket_slots[socket] == limits[socket]) continue;
        ++node.socket_slots[socket];
        ++dealt;
    }
}

Layout recorded_layout(const Profile& profile, const HostMap& map, const std::vector<Node>& nodes,
                       const std::vector<std::uint32_t>& node_of_host) {
    Layout layout{SlotCounts(profile.ranks.size()), SlotCounts(profile.ranks.size())};
    for (std::size_t host = 0; host < map.hosts.size(); ++host) {
        std::vector<Rank> ranks = map.hosts[host].ranks;
        std::ranges::stable_sort(ranks, {}, [&](Rank rank) { return profile.ranks[rank].socket; });
        SlotCounts counts = ranks_by_socket(profile, map.hosts[host]);
        const SlotCounts& room = nodes[node_of_host[host]].socket_slots;
        if (!std::ranges::equal(counts, room, std::less_equal{})) counts = {narrow<std::uint32_t>(ranks.size())};
        auto rank = ranks.begin();
        for (std::uint32_t socket = 0, start = 0; socket < counts.size(); start += room[socket++]) {
            for (std::uint32_t index = 0; index < counts[socket]; ++index, ++rank) {
                layout.node_of_rank[*rank] = node_of_host[host];
                layout.slot_of_rank[*rank] = start + index;
            }
        }
    }
    return layout;
}

Layout block_layout(std::uint32_t rank_count, const std::vector<Node>& nodes) {
    Layout layout;
    for (std::uint32_t node = 0; layout.node_of_rank.size() < rank_count; ++node) {
        const std::uint32_t slots = slots_of(nodes[node]);
        for (std::uint32_t slot = 0; slot < slots && layout.node_of_rank.size() < rank_count; ++slot) {
            layout.node_of_rank.push_back(node);
            layout.slot_of_rank.push_back(slot);
        }
    }
    return layout;
}

std::vector<Rank> ranks_in_slot_order(const Layout& layout) {
    std::vector<Rank> ranks(layout.node_of_rank.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::sort(ranks, {},
                      [&](Rank rank) { return std::pair(layout.node_of_rank[rank], layout.slot_of_rank[rank]); });
    return ranks;
}

std::vector<Seat> seats_of(const std::vector<Node>& nodes, const Layout& layout) {
    std::vector<Seat> seats(layout.node_of_rank.size());
    std::uint32_t node = no_id;
    std::uint32_t socket_start = 0;
    Seat next;
    for (const Rank rank : ranks_in_slot_order(layout)) {
        if (node != layout.node_of_rank[rank]) {
            node = layout.node_of_rank[rank];
            socket_start = 0;
            next = {};
        }
        while (layout.slot_of_rank[rank] >= socket_start + nodes[node].socket_slots[next.socket]) {
            socket_start += nodes[node].socket_slots[next.socket];
            next = {next.socket + 1, 0};
        }
        seats[rank] = next;
        ++next.index;
    }
    return seats;
}

}  // namespace a2ascope
