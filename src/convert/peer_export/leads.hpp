#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "convert/call_table.hpp"

namespace a2ascope::peer_export {

struct LedCall {
    const CallTable::Entry* call = nullptr;
    std::uint64_t number = 0;        ///< Among all the calls of its lead, on any communicator.
    std::uint32_t communicator = 0;  ///< Index in `Lead::communicators`.
};

struct LedCommunicator {
    const Group* group = nullptr;
    std::vector<std::uint32_t> positions;  ///< Of each communicator rank.
    std::vector<LedCall> calls;            ///< By rising number.
};

/// A process that is rank 0 of some communicators, and so writes the peer's files about their calls.
struct Lead {
    Rank rank = 0;
    std::uint64_t calls_made = 0;                ///< Also those that it does not lead.
    std::vector<LedCall> calls;                  ///< By rising number.
    std::vector<LedCommunicator> communicators;  ///< In order of first use.
};

/// By rising rank. An imported profile keeps its numbers; in a recorded one each process counts its calls from 0.
std::vector<Lead> find_leads(const CallTable& table);

std::vector<std::uint64_t> numbers_of(std::span<const LedCall> calls);

}  // namespace a2ascope::peer_export
