#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "capture/signature_slots.hpp"
#include "journal/log_format.hpp"
#include "mpi/common/communicators.hpp"

namespace a2ascope {

/// A stream of calls as its member records it.
struct Stream {
    StreamKey key;
    std::shared_ptr<const Members> members;
    std::uint64_t skipped = 0;  ///< Calls since the last that was recorded.
    bool in_journal = false;
};

/// MPI lets only one thread at a time start a collective on a communicator, so nothing here needs a lock.
struct Communicator {
    explicit Communicator(CommunicatorFacts facts);

    Shape shape;
    Stream stream;
    Neighbors neighbors;
    std::uint64_t persistent_requests = 0;
    /// For the blocks of calls that have a type for each peer. Untouched, and so without memory, until there is one.
    std::unique_ptr<MPI_Count[]> send_bytes;
    std::unique_ptr<MPI_Count[]> receive_bytes;
    std::array<ServedBy, 2> latest_servers{};  ///< Of MPI_Alltoall and MPI_Alltoallv.
    SignatureSlots slots;
};

}  // namespace a2ascope
