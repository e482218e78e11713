#pragma once

#include <vector>

#include "mpi/exchange/call.hpp"
#include "mpi/exchange/scratch.hpp"
#include "schedule/schedule.hpp"

namespace a2ascope::exchange {

/// Runs a schedule in which ranks pass blocks on: Bruck's, with any radix.
///
/// All ranks have room for the same largest block, so any message can be received before its size is known. The two
/// phases for uneven blocks are therefore one message, in which the sizes come ahead of the data.
class Relay {
public:
    Relay(Peers& peers, Algorithm algorithm);

    Algorithm algorithm() const { return schedule_.algorithm(); }
    Limits limits() const { return {block_bytes_, Vote::huge}; }
    /// Collective. Returns the votes of all ranks, and has delivered the blocks if they pass `limits`.
    [[gnu::noinline]] Vote attempt(const Call& call, Limits limits);
    /// Collective. Returns whether there now is room for such a call.
    [[gnu::noinline]] bool grow(std::uint32_t block_bytes, std::uint32_t total_bytes);

private:
    struct Header;
    /// A block that has arrived stays in its message.
    struct Held {
        const char* data;
        std::uint32_t bytes;
    };

    std::uint64_t message_bytes(ScheduleStep step, std::uint32_t block_bytes) const;
    std::uint64_t memory_bytes(std::uint32_t block_bytes) const;
    char* write_blocks(ScheduleStep step, const Call& call, char* to) const;
    void find_blocks(ScheduleStep step, const Call& call, const char* from);

    Peers& peers_;
    Schedule schedule_;
    std::vector<Held> held_;  ///< By slot.
    std::uint32_t block_bytes_;
    std::uint32_t refused_bytes_ = Vote::huge;
    std::vector<char> first_memory_;  ///< Enough for the votes and the smallest blocks.
    Scratch memory_;
};

}  // namespace a2ascope::exchange
