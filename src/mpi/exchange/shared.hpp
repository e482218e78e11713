#pragma once

#include <memory>
#include <vector>

#include "exchange/routes.hpp"
#include "mpi/exchange/box_memory.hpp"
#include "mpi/exchange/call.hpp"

namespace a2ascope::exchange {

/// The node-aware algorithm. Each rank puts its blocks in an *outbox* in its node's shared memory, from where the
/// node's ranks take theirs. Blocks for another node are gathered from there into a parcel, which is received into
/// that node's shared memory.
///
/// A rank uses its outboxes in turn: one is being read, one written and one made ready. Whoever has seen all outboxes
/// of an attempt knows that every rank of the node has finished the one before, so nothing is ever acknowledged.
class Shared {
public:
    /// Collective.
    [[gnu::noinline]] explicit Shared(Peers& peers);

    /// The same on all ranks. If not, nothing else here may be used.
    bool has_memory() const { return memory_ != nullptr; }
    Limits limits() const { return limits_; }
    /// Collective. Returns the votes of all ranks, and has delivered the blocks if they pass `limits`.
    Vote attempt(const Call& call, Limits limits);
    /// In place of `attempt` within one node, on a rank whose own vote is sure to send the call elsewhere. It does not
    /// wait for the others, which in a run of large calls would keep one from overlapping the next.
    [[gnu::noinline]] void decline(const Call& call);
    /// Collective. Returns whether there now is room for such a call.
    [[gnu::noinline]] bool grow(std::uint32_t block_bytes, std::uint32_t total_bytes);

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
    char* outbox_memory(std::size_t local, std::size_t turn) const;
    std::span<const char> block(const Box& box, std::uint32_t origin, std::uint32_t destination) const;
    void begin_attempt();
    [[gnu::noinline]] void catch_up();
    void post(const Call& call, const Vote& vote, bool with_blocks);
    void make_next_outbox_ready(std::uint64_t bytes) const;
    /// Waits among crowded ranks. While all that are missing run on other cores, giving this one away would only wake
    /// ranks that wait too.
    [[gnu::noinline]] void take_turns(std::size_t awaited) const;
    void await(const Box& box, std::uint64_t likely_bytes, Vote& vote) const;
    [[gnu::noinline]] void carry_parcels(Vote vote, bool with_blocks);
    std::uint64_t fill_parcel(const Parcel& parcel, Box& box) const;
    void deliver(const Call& call) const;

    Peers& peers_;
    Routes routes_;
    std::uint32_t local_index_;
    std::size_t outboxes_;  ///< Crowded ranks share a cache, and do with two.
    Limits limits_{0, 0};
    std::uint32_t refused_bytes_ = Vote::huge;
    Layout layout_;
    std::unique_ptr<BoxMemory> memory_;
    std::uint64_t attempts_ = 0;
    std::size_t turn_ = 0;    ///< Which of its outboxes each rank uses now.
    bool is_behind_ = false;  ///< This rank has not seen the outboxes of the latest attempt.
};

}  // namespace a2ascope::exchange
