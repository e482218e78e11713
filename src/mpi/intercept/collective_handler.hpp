#pragma once

#include <optional>

#include "mpi/intercept/describe.hpp"
#include "mpi/intercept/scope.hpp"

namespace a2ascope {

/// MPI refused the arguments, so this rank took no part. After other errors, such as a truncation, it did.
[[gnu::cold]] inline bool is_rejection(int error) {
    int kind = MPI_ERR_OTHER;
    PMPI_Error_class(error, &kind);
    return kind != MPI_ERR_TRUNCATE && kind != MPI_ERR_OTHER && kind != MPI_ERR_IN_STATUS && kind != MPI_ERR_INTERN;
}

[[gnu::noinline]] inline void after_init(Recording& recording, Communicator& comm, const SizedCall& call, Caller caller,
                                         MPI_Request request) {
    Recorder& recorder = recording.recorder;
    recorder.attempt([&] { recording.requests.add_persistent(request, recorder.prepare(comm, call, caller)); });
}

template <Collective collective, Form form>
struct CollectiveHandler {
    static constexpr Operation operation{collective, form};
    static constexpr bool can_be_served = form == Form::blocking && collective <= Collective::alltoallv;

    [[gnu::always_inline]] static int handle(auto real, Caller caller, auto... arguments) {
        const Scope scope(caller);
        Recording* recording = scope.recording();
        if (recording == nullptr) [[unlikely]]
            return real(arguments...);
        if constexpr (form == Form::blocking) {
            return record(*recording, real, nullptr, caller, arguments...);
        } else {
            return record_out_of_line(*recording, real, caller, arguments...);
        }
    }

    /// `real` sets `served_by`.
    [[gnu::noinline]] static int record_served(Recording& recording, auto real, const ServedBy& served_by,
                                               Caller caller, auto... arguments) {
        return record(recording, real, &served_by, caller, arguments...);
    }

private:
    /// One copy for the MPI_ and the PMPI_ name.
    [[gnu::noinline]] static int record_out_of_line(Recording& recording, auto real, Caller caller, auto... arguments) {
        return record(recording, real, nullptr, caller, arguments...);
    }

    [[gnu::always_inline]] static int record(Recording& recording, auto real, [[maybe_unused]] auto served_by,
                                             Caller caller, auto... arguments) {
        constexpr std::size_t last = sizeof...(arguments) - 1;
        Recorder& recorder = recording.recorder;
        Communicator* comm = recording.find(argument<last - static_cast<std::size_t>(form)>(arguments...));
        if (comm == nullptr) [[unlikely]]
            return real(arguments...);

        // A persistent request that is made during a pause may be started after it.
        if (form != Form::persistent && !recorder.wants(operation)) [[unlikely]] {
            const int error = real(arguments...);
            // Counted, so that later calls line up with those of ranks that record this one.
            if (error == MPI_SUCCESS || !is_rejection(error)) ++comm->stream.skipped;
            return error;
        }

        if (recording.python) [[unlikely]]
            caller.script = recording.python->current();
        // Not const: GCC keeps a const struct in memory.
        SizedCall call =
            size_call(operation, describe(Of<collective>{}, comm->shape, arguments...), *comm, recording.type_sizes);
        if constexpr (!std::is_null_pointer_v<decltype(served_by)>) {
            // The call is logged before it runs, and so with a guess.
            ServedBy& latest = comm->latest_servers[collective == Collective::alltoall ? 0 : 1];
            call.served_by = latest;
            JournalWriter::Entry entry = recorder.enter(*comm, call, caller);
            const StreamKey stream = comm->stream.key;
            const int error = real(arguments...);
            // An error handler may have freed the communicator.
            if (error == MPI_SUCCESS && *served_by != call.served_by) {
                call.served_by = latest = *served_by;
                entry = recorder.correct(*comm, entry, call, caller);
            }
            recorder.leave(stream, entry, error != MPI_SUCCESS && is_rejection(error));
            return error;
        } else if constexpr (form == Form::blocking) {
            const StreamKey stream = comm->stream.key;
            const JournalWriter::Entry entry = recorder.enter(*comm, call, caller);
            const int error = real(arguments...);
            recorder.leave(stream, entry, error != MPI_SUCCESS && is_rejection(error));
            return error;
        } else if constexpr (form == Form::nonblocking) {
            const auto pending = recorder.start(*comm, call, caller);
            const int error = real(arguments...);
            if (pending && error == MPI_SUCCESS) {
                const Requests::Held started{0, *argument<last>(arguments...), {*pending, 0}};
                recording.requests.confirm_started({&started, 1});
            }
            return error;
        } else {
            const int error = real(arguments...);
            if (error == MPI_SUCCESS) after_init(recording, *comm, call, caller, *argument<last>(arguments...));
            return error;
        }
    }
};

}  // namespace a2ascope
