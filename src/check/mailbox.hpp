#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "check/record.hpp"

namespace a2ascope::check {

/// Packets from one rank to another of its node, in shared memory that is all zeros at first. A packet and the mark
/// that it is there share a cache line, so that it costs one transfer between cores.
struct Mailbox {
    struct alignas(64) Slot {
        std::atomic<std::uint64_t> number;
        Packet packet;
    };

    std::array<Slot, 30> slots;
    alignas(128) std::atomic<std::uint64_t> taken;
};

/// A rank's ends of the two mailboxes that it shares with another.
class MailboxPair {
public:
    MailboxPair(Mailbox& outgoing, Mailbox& incoming) : outgoing_(&outgoing), incoming_(&incoming) {}

    /// False if the mailbox is full.
    bool put(const Packet& packet) {
        if (sent_ == room_until_)
            room_until_ = outgoing_->taken.load(std::memory_order_acquire) + outgoing_->slots.size();
        if (sent_ == room_until_) return false;
        Mailbox::Slot& slot = outgoing_->slots[sent_ % outgoing_->slots.size()];
        slot.packet = packet;
        slot.number.store(++sent_, std::memory_order_release);
        return true;
    }

    bool take(Packet& packet) {
        const Mailbox::Slot& slot = incoming_->slots[taken_ % incoming_->slots.size()];
        if (slot.number.load(std::memory_order_acquire) != taken_ + 1) return false;
        packet = slot.packet;
        incoming_->taken.store(++taken_, std::memory_order_release);
        return true;
    }

private:
    Mailbox* outgoing_;
    Mailbox* incoming_;
    std::uint64_t sent_ = 0;
    std::uint64_t room_until_ = 0;
    std::uint64_t taken_ = 0;
};

}  // namespace a2ascope::check
