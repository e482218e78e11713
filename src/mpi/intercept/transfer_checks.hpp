#pragma once

#include "mpi/intercept/collective_checks.hpp"

// Point-to-point calls. One that would block becomes its non-blocking twin and a loop of tests, so that the rank can
// tell others what it waits for.

namespace a2ascope::checks {

using check::Blame;

/// Unknown for MPI_PROC_NULL, a rank of another job, and arguments that the library will refuse.
inline Purpose purpose_of(const Context& context, bool sends, int peer, int tag, MPI_Comm handle) {
    const check::CheckedCommunicator* comm = context.checker->objects.communicator(handle);
    const bool is_wildcard = !sends && peer == MPI_ANY_SOURCE;
    if (comm == nullptr || !comm->is_checkable() || (sends && tag < 0)) return {};
    if (!is_wildcard && static_cast<std::uint32_t>(peer) >= comm->shape.peers) return {};
    const Rank rank = is_wildcard ? check::any_rank : comm->members->ranks_of_peers[static_cast<std::size_t>(peer)];
    return {Purpose::Kind::transfer, {sends, rank, tag == MPI_ANY_TAG ? check::Transfer::any_tag : tag, comm->key}};
}

#if MPI_VERSION >= 4
#define CALL_COUNTED(name, buffer, count, ...)                                                  \
    (sizeof(count) == sizeof(int) ? LIBRARY(name)(buffer, static_cast<int>(count), __VA_ARGS__) \
                                  : LIBRARY(name##_c)(buffer, count, __VA_ARGS__))
#else
#define CALL_COUNTED(name, ...) LIBRARY(name)(__VA_ARGS__)
#endif

/// `also` is a transfer that the same call has started.
inline int await_transfer(const Context& context, MPI_Request& request, MPI_Status* status, const Purpose& purpose,
                          MPI_Request other = MPI_REQUEST_NULL, const Purpose& also = {}) {
    int error = MPI_SUCCESS;
    int done = 0;
    context.checker->wait(
        context, [&] { return (error = LIBRARY(PMPI_Test)(&request, &done, status)) != MPI_SUCCESS || done != 0; },
        [&] {
            Blame blame{{purpose}, {purpose.transfer}};
            if (also.kind == Purpose::Kind::transfer && !check::RequestBook::is_finished(other))
                blame.transfers.push_back(also.transfer);
            return blame;
        });
    return error;
}

template <bool is_synchronous>
struct BlockingSendCheck {
    static int run(const Context& context, auto real, const void* buffer, auto count, MPI_Datatype type, int peer,
                   int tag, MPI_Comm comm) {
        const Purpose purpose = purpose_of(context, true, peer, tag, comm);
        if (purpose.kind == Purpose::Kind::unknown) return real(buffer, count, type, peer, tag, comm);
        MPI_Request request = MPI_REQUEST_NULL;
        const int error = is_synchronous ? CALL_COUNTED(PMPI_Issend, buffer, count, type, peer, tag, comm, &request)
                                         : CALL_COUNTED(PMPI_Isend, buffer, count, type, peer, tag, comm, &request);
        return error != MPI_SUCCESS ? error : await_transfer(context, request, MPI_STATUS_IGNORE, purpose);
    }
};

struct ProbeCheck {
    static int run(const Context& context, auto real, int peer, int tag, MPI_Comm comm, auto... results) {
        const Purpose purpose = purpose_of(context, false, peer, tag, comm);
        if (purpose.kind == Purpose::Kind::unknown) return real(peer, tag, comm, results...);
        int error = MPI_SUCCESS;
        int found = 0;
        const auto attempt = [&] {
            if constexpr (sizeof...(results) == 1) {
                error = LIBRARY(PMPI_Iprobe)(peer, tag, comm, &found, results...);
            } else {
                error = LIBRARY(PMPI_Improbe)(peer, tag, comm, &found, results...);
            }
            return error != MPI_SUCCESS || found != 0;
        };
        context.checker->wait(context, attempt, [&] { return Blame{{purpose}, {purpose.transfer}}; });
        return error;
    }
};

/// Whether a test would raise a receive's error on another handler than the communicator's. MPICH takes the world's.
inline bool test_changes_handler([[maybe_unused]] MPI_Comm comm) {
#if defined(MPICH)
    if (comm == MPI_COMM_WORLD) return false;
    int has_begun = 0;
    int has_ended = 0;
    PMPI_Initialized(&has_begun);
    PMPI_Finalized(&has_ended);
    MPI_Errhandler own = MPI_ERRHANDLER_NULL;
    MPI_Errhandler of_world = MPI_ERRORS_ARE_FATAL;
    const bool has_world = has_begun != 0 && has_ended == 0;
    PMPI_Comm_get_errhandler(comm, &own);
    if (has_world) PMPI_Comm_get_errhandler(MPI_COMM_WORLD, &of_world);
    const bool differs = own != of_world;
    PMPI_Errhandler_free(&own);
    if (has_world) PMPI_Errhandler_free(&of_world);
    return differs;
#else
    return false;
#endif
}

struct ReceiveCheck {
    static int run(const Context& context, auto real, void* buffer, auto count, MPI_Datatype type, int peer, int tag,
                   MPI_Comm comm, MPI_Status* status) {
        const Purpose purpose = purpose_of(context, false, peer, tag, comm);
        if (purpose.kind == Purpose::Kind::unknown) return real(buffer, count, type, peer, tag, comm, status);
        if (test_changes_handler(comm)) {
            const bool is_sound = count >= 0 && context.checker->objects.datatype(type) != nullptr;
            const int error = is_sound
                                  ? ProbeCheck::run(context, LIBRARY(PMPI_Probe), peer, tag, comm, MPI_STATUS_IGNORE)
                                  : MPI_SUCCESS;
            return error != MPI_SUCCESS ? error : real(buffer, count, type, peer, tag, comm, status);
        }
        MPI_Request request = MPI_REQUEST_NULL;
        const int error = CALL_COUNTED(PMPI_Irecv, buffer, count, type, peer, tag, comm, &request);
        return error != MPI_SUCCESS ? error : await_transfer(context, request, status, purpose);
    }
};

struct SendrecvCheck {
    static int run(const Context& context, auto real, const void* send_buffer, auto send_count, MPI_Datatype send_type,
                   int destination, int send_tag, void* buffer, auto count, MPI_Datatype type, int source, int tag,
                   MPI_Comm comm, MPI_Status* status) {
        const Purpose sending = purpose_of(context, true, destination, send_tag, comm);
        const Purpose receiving = purpose_of(context, false, source, tag, comm);
        const auto is_known = [](const Purpose& purpose) { return purpose.kind == Purpose::Kind::transfer; };
        const bool can_split =
            (is_known(sending) || destination == MPI_PROC_NULL) && (is_known(receiving) || source == MPI_PROC_NULL);
        if (!can_split || send_count < 0 || check::is_null(send_type, MPI_DATATYPE_NULL) ||
            (is_known(receiving) && test_changes_handler(comm))) {
            return real(send_buffer, send_count, send_type, destination, send_tag, buffer, count, type, source, tag,
                        comm, status);
        }
        MPI_Request receive = MPI_REQUEST_NULL;
        MPI_Request send = MPI_REQUEST_NULL;
        int error = is_known(receiving) ? CALL_COUNTED(PMPI_Irecv, buffer, count, type, source, tag, comm, &receive)
                                        : CALL_COUNTED(PMPI_Recv, buffer, count, type, source, tag, comm, status);
        if (error != MPI_SUCCESS) return error;
        error = CALL_COUNTED(PMPI_Isend, send_buffer, send_count, send_type, destination, send_tag, comm, &send);
        if (error != MPI_SUCCESS) {
            if (is_known(receiving)) PMPI_Cancel(&receive);
            LIBRARY(PMPI_Wait)(&receive, MPI_STATUS_IGNORE);
            return error;
        }
        error = await_transfer(context, send, MPI_STATUS_IGNORE, sending, receive, receiving);
        const int receive_error =
            is_known(receiving) ? await_transfer(context, receive, status, receiving) : MPI_SUCCESS;
        return error != MPI_SUCCESS ? error : receive_error;
    }
};

/// Sends a packed copy, as the libraries themselves do.
struct SendrecvReplaceCheck {
    static int run(const Context& context, auto real, void* buffer, auto count, MPI_Datatype type, int destination,
                   int send_tag, int source, int tag, MPI_Comm comm, MPI_Status* status) {
        const auto whole = [&](auto...) {
            return real(buffer, count, type, destination, send_tag, source, tag, comm, status);
        };
        const check::Datatype* known = context.checker->objects.datatype(type);
        constexpr std::uint64_t most = 1U << 30;
        const auto elements = static_cast<std::uint64_t>(count);
        if (known == nullptr || elements > most || known->signature->bytes() > most / (elements + 1) ||
            context.checker->objects.communicator(comm) == nullptr) {
            return whole();
        }
        int room = 0;
        int bytes = 0;
        PMPI_Pack_size(static_cast<int>(count), type, comm, &room);
        const auto copy = std::make_unique_for_overwrite<char[]>(static_cast<std::size_t>(room) + 1);
        const int error =
            room > 0 ? PMPI_Pack(buffer, static_cast<int>(count), type, copy.get(), room, &bytes, comm) : MPI_SUCCESS;
        if (error != MPI_SUCCESS) return error;
        return SendrecvCheck::run(context, whole, copy.get(), bytes, MPI_PACKED, destination, send_tag, buffer, count,
                                  type, source, tag, comm, status);
    }
};

#undef CALL_COUNTED

/// A rank that spins on a probe must still pass on the others' records.
struct PollCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        if (context.checker->has_kept_rounds()) context.checker->poll();
        return real(arguments...);
    }
};

enum class Start { now, later };

inline int after_request(const Context& context, int error, Start start, const MPI_Request* request,
                         const Purpose& purpose) {
    check::Checker& checker = *context.checker;
    if (error != MPI_SUCCESS) return error;
    start == Start::now ? checker.requests.add(request, checker.birth(context), purpose)
                        : checker.requests.add_persistent(*request, {purpose});
    return error;
}

template <Start start, bool sends = true>
struct TransferCheck {
    static int run(const Context& context, auto real, auto buffer, auto count, MPI_Datatype type, int peer, int tag,
                   MPI_Comm comm, MPI_Request* request) {
        const int error = real(buffer, count, type, peer, tag, comm, request);
        return after_request(context, error, start, request,
                             error == MPI_SUCCESS ? purpose_of(context, sends, peer, tag, comm) : Purpose{});
    }
};

template <Start start>
struct OpaqueRequestCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        return after_request(context, real(arguments...), start, last_of(arguments...), {Purpose::Kind::opaque});
    }
};

template <class Check>
struct Buffered {
    static int run(const Context& context, auto real, auto buffer, auto count, MPI_Datatype type, int peer, int tag,
                   MPI_Comm comm, auto... rest) {
        const int error = Check::run(context, real, buffer, count, type, peer, tag, comm, rest...);
        const Purpose purpose = error == MPI_SUCCESS ? purpose_of(context, true, peer, tag, comm) : Purpose{};
        if (purpose.kind == Purpose::Kind::transfer) context.checker->requests.lose_sight_of(purpose.transfer);
        return error;
    }
};

}  // namespace a2ascope::checks
