#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/colour_scale.hpp"
#include "analysis/hosts.hpp"
#include "analysis/world_matrix.hpp"

namespace a2ascope {

/// Consecutive places of an axis that are on one host.
struct HostSpan {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t host = no_id;  ///< Index in `HostMap::hosts`, or `no_id` if the profile does not say.
};

/// A square of bytes, with the sender along X and the receiver along Y. Both axes have the same *places*.
struct HeatMap {
    std::vector<std::string> rows;  ///< For each sender's place, a `Row` indexed by the receiver's.
    std::vector<Rank> ranks;        ///< The world rank at each place, rising; empty when places are hosts.
    std::vector<HostSpan> hosts;    ///< Cover the axis; one for each place when places are hosts.

    std::uint32_t size() const { return static_cast<std::uint32_t>(rows.size()); }
    bool is_empty() const { return std::ranges::all_of(rows, &std::string::empty); }
    bool is_by_host() const { return ranks.empty(); }
};

/// A place for every world rank.
HeatMap map_by_rank(WorldMatrix matrix, const HostMap& hosts);
/// A place for each rank of one call of the pattern.
HeatMap map_of_members(const Profile& profile, const Pattern& pattern, const HostMap& hosts);
/// A place for each host, whose cells are sums. Ranks whose host is unknown share one more place, the last.
HeatMap map_by_host(std::span<const std::string> rows, const HostMap& hosts);
inline HeatMap map_by_host(const WorldMatrix& matrix, const HostMap& hosts) {
    return map_by_host(matrix.rows, hosts);
}

/// By place.
struct MapTotals {
    std::vector<std::uint64_t> sent;
    std::vector<std::uint64_t> received;
};

// These take time in proportion to the runs that they read and the cells that they return, not to the pairs.

MapTotals map_totals(const HeatMap& map);
/// By position.
MapTotals matrix_totals(std::span<const Row> rows);
Distribution map_distribution(const HeatMap& map);

/// Of one call of each pattern, by rank or by host: what a legend that they share must cover.
Distribution shared_distribution(const Profile& profile, std::span<const Pattern> patterns, const HostMap& hosts,
                                 bool by_host);

/// A square of `cells` by `cells`, each of which stands for `pairs_per_side` squared pairs.
struct MapWindow {
    std::uint32_t first_sender = 0;
    std::uint32_t first_receiver = 0;
    std::uint32_t cells = 0;
    std::uint32_t pairs_per_side = 1;
};

/// The largest pair of each cell, so that one large message stays visible; 0 outside the map. The cell at (x, y) is at
/// index x * cells + y.
std::vector<std::uint64_t> largest_pairs(const HeatMap& map, const MapWindow& window);

}  // namespace a2ascope
