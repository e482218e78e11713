#pragma once

#include "mpi/intercept/scope.hpp"

namespace a2ascope {

/// For arguments that MPI has accepted.
inline Requests::PersistentSend size_message(Recording& recording, MPI_Count count, MPI_Datatype type, int destination,
                                             MPI_Comm handle) {
    const Communicator* comm = destination >= 0 ? recording.communicators.find(handle) : nullptr;
    if (comm == nullptr || static_cast<std::uint32_t>(destination) >= comm->shape.peers) return {no_id, 0};
    return {comm->stream.members->ranks_of_peers[static_cast<std::size_t>(destination)],
            count > 0 ? static_cast<std::uint64_t>(count) * recording.type_sizes.of(type) : 0};
}

template <std::size_t comm_index>
struct SendHandler {
    static int handle(auto real, Caller caller, auto buffer, auto count, MPI_Datatype type, int destination,
                      auto... rest) {
        const Scope scope(caller);
        const int error = real(buffer, count, type, destination, rest...);
        // Counted afterwards, when the message is already on its way.
        Recording* recording = scope.recording();
        if (recording == nullptr || error != MPI_SUCCESS) return error;
        recording->recorder.attempt([&] {
            const auto message = size_message(*recording, count, type, destination, argument<comm_index - 4>(rest...));
            recording->recorder.count_message(message.destination, message.bytes);
        });
        return error;
    }
};

inline int after_send_init(int error, Recording* recording, MPI_Count count, MPI_Datatype type, int destination,
                           MPI_Comm comm, const MPI_Request* request) {
    if (recording == nullptr || error != MPI_SUCCESS) return error;
    recording->recorder.attempt([&] {
        recording->requests.add_persistent(*request, size_message(*recording, count, type, destination, comm));
    });
    return error;
}

struct SendInitHandler {
    static int handle(auto real, Caller caller, auto buffer, auto count, MPI_Datatype type, int destination, int tag,
                      MPI_Comm comm, MPI_Request* request) {
        const Scope scope(caller);
        const int error = real(buffer, count, type, destination, tag, comm, request);
        return after_send_init(error, scope.recording(), count, type, destination, comm, request);
    }
};

/// All partitions together count as one message.
struct PartitionedSendInitHandler {
    static int handle(auto real, Caller caller, auto buffer, int partitions, MPI_Count count, MPI_Datatype type,
                      int destination, int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
        const Scope scope(caller);
        const int error = real(buffer, partitions, count, type, destination, tag, comm, info, request);
        return after_send_init(error, scope.recording(), partitions * count, type, destination, comm, request);
    }
};

}  // namespace a2ascope
