#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "schedule/algorithm.hpp"

namespace a2ascope {

enum class Buffer : std::uint8_t { send, temporary, receive };

/// Where a block is in a rank's memory. In the send buffer `index` is its destination, in the receive buffer its
/// origin, and in the temporary one a number below `Schedule::temporary_slots()`.
struct Location {
    Buffer buffer;
    std::uint32_t index;
};

/// One position in a step's two messages: a block leaves `from`, and another of the same slot arrives at `to`.
struct Move {
    std::uint32_t slot;
    Location from;
    Location to;
};

/// Every rank sends one message and receives one.
struct ScheduleStep {
    std::uint32_t index;   ///< From 0, over all rounds.
    std::uint32_t round;   ///< With a radix, also the position of the digit that picks the blocks.
    std::uint32_t digit;   ///< The value of that digit.
    std::uint32_t weight;  ///< What a 1 in that position is worth.

    /// How far the step carries its blocks; also the first slot that it moves.
    constexpr std::uint32_t distance() const { return digit * weight; }
};

/// Which blocks go where in which step of a message-passing all-to-all. It is arithmetic alone: making one allocates
/// nothing, and reading it costs in proportion to what the rank moves.
///
/// A block keeps one *slot* all the way: the distance from its origin up to its destination, modulo the ranks (their
/// XOR in a pairwise exchange of 2^k ranks). Each rank holds one block of each slot at all times. Slot 0 is a rank's
/// block for itself, which no step moves: the caller copies it. Bruck's two rotations are `send_index` and
/// `receive_index`, so nothing is copied for them.
///
/// With radix r, the step of digit z in round x moves the slots whose x-th base-r digit is z. Spread-out and sparse
/// are radix P; pairwise has the same steps, each in a round of its own.
///
/// The steps of a round move different slots and may be in flight together; a round starts when the rank's previous
/// one has ended. A move may leave and fill the same temporary location: read `from` before writing `to`.
class Schedule {
public:
    /// Throws unless `algorithm.has_schedule()` and `ranks` is from 1 to INT_MAX. A radix above `ranks` acts as
    /// `ranks`.
    Schedule(Algorithm algorithm, std::uint32_t ranks);

    Algorithm algorithm() const { return algorithm_; }
    std::uint32_t ranks() const { return ranks_; }
    std::uint32_t radix() const { return radix_; }
    /// How many base-`radix()` digits the largest slot has.
    std::uint32_t digits() const { return digits_; }
    std::uint32_t rounds() const { return one_by_one() ? steps_ : digits_; }
    std::uint32_t steps() const { return steps_; }
    /// Blocks that a rank sends in all, forwarded ones included.
    std::uint64_t blocks_per_rank() const;
    /// How many slots pass through other ranks. With none, each message is one block from send to receive buffer.
    std::uint32_t temporary_slots() const { return ranks_ - 1 - steps_; }
    /// Whether an empty block is no message. Otherwise every step's message is sent, even with no bytes.
    bool skips_empty() const { return algorithm_.family == Algorithm::Family::sparse; }
    /// Whether each step's two peers are one rank, found by XOR.
    bool swaps() const { return swaps_; }

    /// A round's steps are those from `first_step(round)` up to `first_step(round + 1)`.
    std::uint32_t first_step(std::uint32_t round) const {
        return one_by_one() ? round : std::min(steps_, round * (radix_ - 1));
    }
    ScheduleStep step(std::uint32_t index) const {
        if (digits_ == 1) return {index, one_by_one() ? index : 0, index + 1, 1};
        const std::uint32_t round = index / (radix_ - 1);
        return {index, round, index % (radix_ - 1) + 1, weights_[round]};
    }
    /// Calls `visit(ScheduleStep)` for each step of a round.
    template <class Visit>
    void for_each_step(std::uint32_t round, Visit&& visit) const {
        const std::uint32_t end = first_step(round + 1);
        if (first_step(round) == end) return;
        for (ScheduleStep next = step(first_step(round)); next.index < end; ++next.index, ++next.digit)
            visit(ScheduleStep{next});
    }

    std::uint32_t send_peer(ScheduleStep step, std::uint32_t rank) const { return send_index(rank, step.distance()); }
    std::uint32_t receive_peer(ScheduleStep step, std::uint32_t rank) const {
        return receive_index(rank, step.distance());
    }
    /// How many blocks the step's message has.
    std::uint32_t blocks(ScheduleStep step) const;
    /// How many of them reach their destination. These come first in the message.
    std::uint32_t delivered(ScheduleStep step) const { return std::min(step.weight, ranks_ - step.distance()); }
    /// The two-phase form, for blocks of uneven size: whether the step's sizes go ahead of its data. A rank knows the
    /// size of what is meant for it, so a step that delivers all its blocks needs none.
    bool sends_sizes(ScheduleStep step) const { return step.distance() + std::uint64_t{step.weight} * radix_ < ranks_; }

    /// Calls `visit(Move)` for each block of a step's messages, in their order, which is by rising slot.
    template <class Visit>
    void for_each_move(ScheduleStep step, std::uint32_t rank, Visit&& visit) const {
        const std::uint64_t period = std::uint64_t{step.weight} * radix_;
        for (std::uint64_t run = step.distance(); run < ranks_; run += period) {
            const auto first = static_cast<std::uint32_t>(run);
            const std::uint32_t end = std::min(first + step.weight, ranks_);
            // A run's slots share their top digit, so their temporary locations follow one another.
            std::uint32_t waiting = temporary_index(first);
            for (std::uint32_t slot = first; slot < end; ++slot, ++waiting) {
                const Location temporary{Buffer::temporary, waiting};
                visit(
                    Move{slot, slot == first ? Location{Buffer::send, send_index(rank, slot)} : temporary,
                         first == step.distance() ? Location{Buffer::receive, receive_index(rank, slot)} : temporary});
            }
        }
    }

    /// The first rotation: the destination of the block with which `rank` starts in `slot`.
    std::uint32_t send_index(std::uint32_t rank, std::uint32_t slot) const {
        if (swaps_) return rank ^ slot;
        return rank + slot < ranks_ ? rank + slot : rank + slot - ranks_;
    }
    /// The last rotation: the origin of the block with which `rank` ends in `slot`.
    std::uint32_t receive_index(std::uint32_t rank, std::uint32_t slot) const {
        if (swaps_) return rank ^ slot;
        return rank >= slot ? rank - slot : rank + ranks_ - slot;
    }
    std::uint32_t slot_of(std::uint32_t origin, std::uint32_t destination) const {
        return receive_index(destination, origin);
    }
    /// The origin of the block that `rank` sends from `slot` in `step`.
    std::uint32_t origin(ScheduleStep step, std::uint32_t rank, std::uint32_t slot) const {
        return receive_index(rank, slot % step.weight);
    }

    /// Calls `visit(ScheduleStep, sender)` for each step that carries the block from `origin` to `destination`, in
    /// order.
    template <class Visit>
    void for_each_hop(std::uint32_t origin, std::uint32_t destination, Visit&& visit) const {
        std::uint32_t holder = origin;
        std::uint32_t rest = slot_of(origin, destination);
        for (std::uint32_t position = 0; rest != 0; ++position, rest /= radix_) {
            const std::uint32_t digit = rest % radix_;
            if (digit == 0) continue;
            const std::uint32_t index = position * (radix_ - 1) + digit - 1;
            const ScheduleStep hop{index, one_by_one() ? index : position, digit, weights_[position]};
            visit(hop, holder);
            holder = send_peer(hop, holder);
        }
    }

private:
    bool one_by_one() const { return algorithm_.family == Algorithm::Family::pairwise; }
    /// Slots with one non-zero digit travel directly, and the others are numbered without them. For a direct slot this
    /// is one less than the next slot's number.
    std::uint32_t temporary_index(std::uint32_t slot) const {
        if (digits_ == 1) return 0;
        std::uint32_t top = digits_ - 1;
        while (weights_[top] > slot) --top;
        return slot - 1 - top * (radix_ - 1) - slot / weights_[top];
    }

    Algorithm algorithm_;
    std::uint32_t ranks_;
    std::uint32_t radix_;
    std::uint32_t digits_ = 0;
    std::uint32_t steps_ = 0;
    bool swaps_;
    std::array<std::uint32_t, 31> weights_{};
};

}  // namespace a2ascope
