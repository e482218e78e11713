#include "placement/search/workload.hpp"

#include <algorithm>
#include <map>

#include "model/profile.hpp"

namespace a2ascope::search {
namespace {

/// The shares that the units of `group` have in one part, as one.
Share join_shares(const Workload& workload, std::span<const Share* const> shares, std::span<const Unit> group_of_unit,
                  Unit group, std::vector<Link>& links) {
    Share joined;
    double inside = 0;
    links.clear();
    for (const Share* share : shares) {
        inside += share->send_factor * joined.receive_factor + share->receive_factor * joined.send_factor;
        joined.sent += share->sent;
        joined.received += share->received;
        joined.send_factor += share->send_factor;
        joined.receive_factor += share->receive_factor;
        for (const Link& link : workload.links_of(*share)) {
            const Unit other = group_of_unit[link.unit];
            if (other == group) {
                inside += link.bytes / 2;  // It is met from both ends.
            } else if (other != no_id) {
                links.push_back({other, link.bytes});
            }
        }
    }
    merge_links(links);
    joined.sent -= inside;
    joined.received -= inside;
    return joined;
}

}  // namespace

void merge_links(std::vector<Link>& links) {
    std::ranges::stable_sort(links, {}, &Link::unit);
    std::size_t kept = 0;
    for (const Link link : links) {
        if (kept > 0 && links[kept - 1].unit == link.unit) {
            links[kept - 1].bytes += link.bytes;
        } else {
            links[kept++] = link;
        }
    }
    links.resize(kept);
}

void Workload::add_share(Unit unit, Share share, std::span<const Link> share_links) {
    share.first_link = narrow<std::uint32_t>(links.size());
    share.link_count = narrow<std::uint32_t>(share_links.size());
    links.insert(links.end(), share_links.begin(), share_links.end());
    shares[unit].push_back(share);
    if (share.send_factor > 0 || share.receive_factor > 0) parts[share.part].factored.push_back(unit);
}

Workload regroup(const Workload& workload, std::span<const std::vector<Unit>> groups) {
    struct Side {
        Unit group;
        const Share* share;
    };
    Workload result;
    result.shares.resize(groups.size());
    result.sizes.resize(groups.size());
    result.volumes.resize(groups.size());
    std::vector<Unit> group_of_unit(workload.unit_count(), no_id);
    std::map<std::uint32_t, std::vector<Side>> sides_by_part;
    for (Unit group = 0; group < groups.size(); ++group) {
        for (const Unit unit : groups[group]) {
            group_of_unit[unit] = group;
            result.sizes[group] += workload.sizes[unit];
            result.volumes[group] += workload.volumes[unit];
            for (const Share& share : workload.shares[unit]) sides_by_part[share.part].push_back({group, &share});
        }
    }

    std::uint32_t latest_step = no_id;
    std::vector<const Share*> shares;
    std::vector<Link> links;
    for (const auto& [part, sides] : sides_by_part) {
        const bool is_new_step = std::exchange(latest_step, workload.parts[part].step) != workload.parts[part].step;
        result.parts.push_back({result.step_count() - (is_new_step ? 0 : 1), workload.parts[part].is_indifferent});
        for (std::size_t next = 0; next < sides.size();) {
            const Unit group = sides[next].group;
            shares.clear();
            while (next < sides.size() && sides[next].group == group) shares.push_back(sides[next++].share);
            Share joined = join_shares(workload, shares, group_of_unit, group, links);
            joined.part = static_cast<std::uint32_t>(result.parts.size() - 1);
            result.add_share(group, joined, links);
        }
    }
    return result;
}

std::vector<std::vector<Unit>> units_by_node(const Assignment& assignment, std::size_t node_count) {
    std::vector<std::vector<Unit>> units(node_count);
    for (Unit unit = 0; unit < assignment.size(); ++unit) units[assignment[unit]].push_back(unit);
    return units;
}

}  // namespace a2ascope::search
