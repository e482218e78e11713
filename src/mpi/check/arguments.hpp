#pragma once

#include <optional>

#include "capture/counts.hpp"
#include "check/buffers.hpp"
#include "mpi/check/objects.hpp"

namespace a2ascope::check {

struct Arguments {
    Operation operation;
    Description description;
    Operands operands;
};

A2ASCOPE_INLINE std::uint64_t hash_of(const Blocks& blocks, const Storage& storage) {
    if (blocks.peers == 0) return 0;
    std::uint64_t hash =
        mix(reinterpret_cast<std::uintptr_t>(storage.address), key_of(blocks.type) + blocks.count_bytes);
    const auto add = [&](const void* array, std::size_t width) {
        if (array != nullptr) hash = mix(hash, hash_counts(array, blocks.peers * width));
    };
    add(blocks.counts, blocks.count_bytes);
    add(blocks.types, sizeof(MPI_Datatype));
    if (storage.address != MPI_IN_PLACE) add(storage.displacements, storage.displacement_bytes);
    return mix(hash, static_cast<std::uint64_t>(blocks.count));
}

/// Stands for a call within its communicator, as long as the handles mean the same. Never 0.
A2ASCOPE_INLINE std::uint64_t hash_of(const Arguments& arguments, std::uint64_t handle_epoch) {
    const auto& [operation, description, operands] = arguments;
    const std::uint64_t terms = std::uint64_t{static_cast<unsigned>(description.root)} << 8 | operation.index();
    return mix(mix(hash_of(description.send, operands.send) + handle_epoch,
                   hash_of(description.receive, operands.receive)),
               mix(terms, key_of(operands.reduction))) |
           std::uint64_t{1} << 63;
}

/// The MPI library should refuse such a call, and its other arguments mean nothing.
bool is_refused(FindingKind kind);

/// Checks what one rank can by itself. Unless the fault is one that `is_refused`, or the communicator has no channel,
/// it fills in `call`, which refers to the application's arrays.
std::optional<Fault> read_arguments(const Arguments& arguments, CheckedCommunicator& comm, Objects& objects,
                                    Call& call);

}  // namespace a2ascope::check
