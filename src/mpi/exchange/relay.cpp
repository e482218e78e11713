#include "mpi/exchange/relay.hpp"

#include <bit>

namespace a2ascope::exchange {

/// Starts each message. Before the round of weight w, a rank has heard of the w ranks up to itself.
struct Relay::Header {
    Vote vote;
    /// The balance of only the nearest P mod w of them. The ranks heard of come to overlap unless P is a power of the
    /// radix, and this lets each be counted once.
    std::uint64_t remainder_balance;
};

Relay::Relay(Peers& peers, Algorithm algorithm)
    : peers_(peers),
      schedule_(algorithm, peers.size()),
      held_(peers.size()),
      block_bytes_(16),
      first_memory_(memory_bytes(block_bytes_)) {}

std::uint64_t Relay::message_bytes(ScheduleStep step, std::uint32_t block_bytes) const {
    return sizeof(Header) + schedule_.blocks(step) * (sizeof(std::uint32_t) + block_bytes);
}

/// One round's outgoing messages, and then all the incoming ones.
std::uint64_t Relay::memory_bytes(std::uint32_t block_bytes) const {
    return sizeof(Header) * (schedule_.radix() + schedule_.steps()) +
           (peers_.size() + schedule_.blocks_per_rank()) * (sizeof(std::uint32_t) + block_bytes);
}

bool Relay::grow(std::uint32_t block_bytes, std::uint32_t /*total_bytes*/) {
    const std::uint32_t wanted = std::bit_ceil(block_bytes);
    if (wanted >= refused_bytes_) return false;
    Scratch memory(memory_bytes(wanted));
    if (!peers_.all(memory.data() != nullptr)) {
        refused_bytes_ = wanted;
        return false;
    }
    memory_ = std::move(memory);
    block_bytes_ = wanted;
    return true;
}

char* Relay::write_blocks(ScheduleStep step, const Call& call, char* to) const {
    const bool has_sizes = call.is_uneven() && schedule_.sends_sizes(step);
    char* sizes = to;
    if (has_sizes) to += schedule_.blocks(step) * sizeof(std::uint32_t);
    schedule_.for_each_move(step, peers_.rank(), [&](const Move& move) {
        std::uint32_t bytes = 0;
        if (move.from.buffer == Buffer::send) {
            bytes = call.pack(move.from.index, to);
        } else {
            bytes = held_[move.slot].bytes;
            copy_block(to, held_[move.slot].data, bytes);
        }
        to += bytes;
        if (has_sizes) sizes = static_cast<char*>(std::memcpy(sizes, &bytes, sizeof bytes)) + sizeof bytes;
    });
    return to;
}

void Relay::find_blocks(ScheduleStep step, const Call& call, const char* from) {
    const bool has_sizes = call.is_uneven() && schedule_.sends_sizes(step);
    const char* sizes = from;
    if (has_sizes) from += schedule_.blocks(step) * sizeof(std::uint32_t);
    schedule_.for_each_move(step, peers_.rank(), [&](const Move& move) {
        std::uint32_t bytes = call.vote().block_bytes;
        if (has_sizes) {
            std::memcpy(&bytes, sizes, sizeof bytes);
            sizes += sizeof bytes;
        } else if (call.is_uneven()) {
            bytes = static_cast<std::uint32_t>(call.received().bytes(move.to.index));
        }
        held_[move.slot] = {from, std::min(bytes, block_bytes_)};
        from += held_[move.slot].bytes;
    });
}

Vote Relay::attempt(const Call& call, Limits limits) {
    const std::uint32_t rank = peers_.rank();
    const std::uint32_t radix = schedule_.radix();
    char* const outgoing = memory_.data() != nullptr ? memory_.data() : first_memory_.data();
    char* incoming = outgoing + sizeof(Header) * radix + peers_.size() * (sizeof(std::uint32_t) + block_bytes_);
    Header known{call.vote(), 0};
    std::uint64_t weight = 1;
    for (std::uint32_t round = 0; round < schedule_.rounds(); ++round, weight *= radix) {
        char* next = incoming;
        schedule_.for_each_step(round, [&](ScheduleStep step) {
            const std::uint64_t bytes = message_bytes(step, block_bytes_);
            peers_.receive(schedule_.receive_peer(step, rank), Cargo::voted, next, static_cast<MPI_Count>(bytes));
            next += bytes;
        });
        next = outgoing;
        schedule_.for_each_step(round, [&](ScheduleStep step) {
            char* const message = next;
            std::memcpy(message, &known, sizeof known);
            next += sizeof known;
            if (known.vote.fits(limits)) next = write_blocks(step, call, next);
            peers_.send(schedule_.send_peer(step, rank), Cargo::voted, message, next - message);
        });
        peers_.finish();

        const std::uint64_t digit_of_size = peers_.size() / weight % radix;
        if (digit_of_size != 0) known.remainder_balance = known.vote.balance;
        schedule_.for_each_step(round, [&](ScheduleStep step) {
            Header header{};
            std::memcpy(&header, incoming, sizeof header);
            known.vote.add(header.vote);
            if (step.digit < digit_of_size) known.remainder_balance += header.vote.balance;
            if (step.digit == digit_of_size) known.remainder_balance += header.remainder_balance;
            if (known.vote.fits(limits)) find_blocks(step, call, incoming + sizeof header);
            incoming += message_bytes(step, block_bytes_);
        });
    }
    if (weight != peers_.size()) known.vote.balance = known.remainder_balance;

    if (known.vote.passes(limits)) {
        call.copy_own_block();
        for (std::uint32_t slot = 1; slot < peers_.size(); ++slot) {
            call.unpack(schedule_.receive_index(rank, slot), held_[slot].data);
        }
    }
    return known.vote;
}

}  // namespace a2ascope::exchange
