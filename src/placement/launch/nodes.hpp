#pragma once

#include <optional>
#include <vector>

#include "placement/launch/allocation.hpp"
#include "placement/launch/binding.hpp"
#include "placement/placement.hpp"

namespace a2ascope {

/// The hosts on which the profile's ranks ran, each with a slot for each rank that it had. Throws `Error` unless the
/// host of every rank is known.
Allocation recorded_allocation(const Profile& profile, const HostMap& map);

/// The allocation's hosts that have room for a rank, each as one socket. Throws `Error` if they have too few slots.
/// `chosen` is what the user said of `binding`.
std::vector<Node> usable_nodes(const Profile& profile, const HostMap& map, const Allocation& allocation,
                               const Binding& binding, const BindingChoice& chosen);

std::uint32_t slots_of(const Node& node);

/// For each recorded host, a node of its own that has room for its ranks: the one of that name where possible.
std::optional<std::vector<std::uint32_t>> stand_ins(const HostMap& map, const std::vector<Node>& nodes);

/// Deals the node's slots to sockets, to none more than its limit while another has room.
void divide_into_sockets(Node& node, const std::vector<std::uint32_t>& limits);

/// The ranks of each recorded host on its stand-in, socket by socket.
Layout recorded_layout(const Profile& profile, const HostMap& map, const std::vector<Node>& nodes,
                       const std::vector<std::uint32_t>& node_of_host);

/// The nodes filled one after the other.
Layout block_layout(std::uint32_t rank_count, const std::vector<Node>& nodes);

/// Where a rank is inside its node.
struct Seat {
    std::uint32_t socket = 0;
    std::uint32_t index = 0;  ///< Among the ranks on that socket, without gaps.
};

/// By rank.
std::vector<Seat> seats_of(const std::vector<Node>& nodes, const Layout& layout);

/// Node by node, and in a node by slot.
std::vector<Rank> ranks_in_slot_order(const Layout& layout);

}  // namespace a2ascope
