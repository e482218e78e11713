#pragma once

#include <optional>

#include "check/buffers.hpp"
#include "mpi/check/objects.hpp"

namespace a2ascope::check {

struct Arguments {
    Operation operation;
    Description description;
    Operands operands;
};

/// The MPI library refuses such a call, so it is no part of the communicator's sequence.
bool is_refused(FindingKind kind);

/// Checks what one rank can by itself. Unless the fault is one that `is_refused`, or the communicator has no channel,
/// it fills in `call`, which refers to the application's arrays.
std::optional<Fault> read_arguments(const Arguments& arguments, CheckedCommunicator& comm, Objects& objects,
                                    Call& call);

}  // namespace a2ascope::check
