#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace a2ascope::search {

/// What the search moves: a rank, or some ranks that stay together.
using Unit = std::uint32_t;

/// The node of each unit.
using Assignment = std::vector<std::uint32_t>;

/// The bytes between two units, both ways together.
struct Link {
    Unit unit;
    double bytes;
};

/// Sorts by unit, and adds up the links to one unit.
void merge_links(std::vector<Link>& links);

/// A unit's side of a part. It sends `send_factor` times the other's `receive_factor` to each other unit of the part,
/// which describes dense traffic in a few numbers; its links are on top of that.
struct Share {
    std::uint32_t part = 0;
    std::uint32_t first_link = 0;
    std::uint32_t link_count = 0;
    double sent = 0;  ///< To other units.
    double received = 0;
    double send_factor = 0;
    double receive_factor = 0;
};

/// Some calls of one team.
struct Part {
    std::uint32_t step = 0;           ///< The parts of one step load the nodes at the same time. Rises with the index.
    bool is_indifferent = false;      ///< Every rank sends the same to every other.
    std::vector<Unit> factored = {};  ///< The units with a factor, rising.
};

/// The traffic as the search sees it: exact if it is small, and of bounded size if not.
struct Workload {
    std::vector<Part> parts;
    std::vector<std::vector<Share>> shares;  ///< By unit, then by rising part.
    std::vector<Link> links;                 ///< Those of a share by rising unit.
    std::vector<std::uint32_t> sizes;        ///< Ranks, by unit.
    std::vector<double> volumes;             ///< All that a unit's ranks send and receive.

    std::uint32_t unit_count() const { return static_cast<std::uint32_t>(shares.size()); }
    std::uint32_t step_count() const { return parts.empty() ? 0 : parts.back().step + 1; }
    std::span<const Link> links_of(const Share& share) const {
        return {links.data() + share.first_link, share.link_count};
    }
    /// Shares must come by rising part, and within a part by rising unit.
    void add_share(Unit unit, Share share, std::span<const Link> share_links);
};

/// Makes a unit of each group. Units in no group count as being on another node.
Workload regroup(const Workload& workload, std::span<const std::vector<Unit>> groups);

/// The units on each node, rising.
std::vector<std::vector<Unit>> units_by_node(const Assignment& assignment, std::size_t node_count);

}  // namespace a2ascope::search
