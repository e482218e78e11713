#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace a2ascope::exchange {

/// One message between two nodes, with the blocks from all ranks of the one for some or all ranks of the other.
struct Parcel {
    std::uint32_t sender;  ///< The ranks that carry it.
    std::uint32_t receiver;
    std::span<const std::uint32_t> origins;
    std::span<const std::uint32_t> destinations;  ///< In rising order.
};

/// The messages that leave and reach one node in the node-aware algorithm. Nodes follow the spread-out schedule, and
/// the ranks of a node take turns to carry its messages.
class Routes {
public:
    /// `node_of_rank` numbers the nodes from 0 without a gap.
    Routes(std::span<const std::uint32_t> node_of_rank, std::uint32_t node);
    Routes(const Routes&) = delete;
    Routes& operator=(const Routes&) = delete;

    /// The node's ranks, in rising order.
    std::span<const std::uint32_t> locals() const { return locals_; }
    const std::vector<Parcel>& outgoing() const { return outgoing_; }
    const std::vector<Parcel>& incoming() const { return incoming_; }

private:
    void add_parcels(std::uint32_t from, std::uint32_t to, std::uint32_t step, std::vector<Parcel>& parcels) const;

    std::vector<std::vector<std::uint32_t>> ranks_of_node_;
    std::span<const std::uint32_t> locals_;
    std::vector<Parcel> outgoing_;
    std::vector<Parcel> incoming_;
};

}  // namespace a2ascope::exchange
