#pragma once

#include <memory>
#include <vector>

#include "exchange/routes.hpp"
#include "mpi/exchange/call.hpp"
#include "mpi/exchange/node_memory.hpp"

namespace a2ascope::exchange {

/// The node-aware algorithm. Each rank puts its blocks in an *outbox* in its node's shared memory, from where the
/// node's ranks take theirs. Blocks for another node are gathered from there into a parcel, which is received into
/// that node's shared memory.
///
/// A rank has two outboxes and uses them in turn. Whoever has seen all outboxes of one attempt knows that every rank
/// of the node has finished the one before, so nothing is ever acknowledged.
class Shared {
public:
    /// Collective.
    explicit Shared(Peers& peers);

    /// The same on all ranks. If not, nothing else here may be used.
    bool has_memory() const { return memory_ != nullptr; }
    Limits limits() const { return limits_; }
    /// Collective. Returns the votes of all ranks, and has delivered the blocks if they pass `limits`.
    Vote attempt(const Call& call, Limits limits);
    /// Collective. Returns whether there now is room for such a call.
    bool grow(const Vote& vote);

private:
    struct Box;
    /// A parcel that this rank has to do with.
    struct Stop {
        const Parcel* parcel;
        std::uint64_t offset;
        std::uint64_t bytes;
        std::uint32_t position;  ///< Of this rank among its destinations.
    };
    struct Layout {
        std::uint64_t outbox_bytes = 0;
        std::uint64_t bytes = 0;
        std::vector<Stop> to_send;
        std::vector<Stop> to_receive;
        std::vector<Stop> to_read;
    };

    Layout lay_out(Limits limits) const;
    Box& box_at(std::uint64_t offset) const;
    Box& outbox(std::size_t local) const;
    std::span<const char> block(const Box& box, std::uint32_t origin, std::uint32_t destination) const;
    void post(const Call& call, bool with_blocks);
    void await(const Box& box, Vote& vote) const;
    void carry_parcels(const Vote& vote, bool with_blocks);
    std::uint64_t fill_parcel(const Parcel& parcel, Box& box) const;
    void deliver(const Call& call) const;

    Peers& peers_;
    Routes routes_;
    std::uint32_t local_index_;
    Limits limits_{0, 0};
    std::uint32_t refused_bytes_ = Vote::huge;
    Layout layout_;
    std::unique_ptr<NodeMemory> memory_;
    std::uint64_t attempts_ = 0;
};

}  // namespace a2ascope::exchange
