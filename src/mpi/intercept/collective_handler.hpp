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

/// `request` is null if the start failed.
inline void after_start(Recording& recording, const JournalWriter::Pending& pending, const MPI_Request* request) {
    if (request == nullptr) return recording.recorder.complete(pending, log_word::rejected);
    const std::uint64_t now = read_ticks();
    recording.recorder.add_nonblocking_busy_ticks(ticks_since(pending.start_ticks, now));
    recording.recorder.attempt([&] { recording.requests.add_in_flight(*request, {pending, now}); });
}

inline void after_init(Recording& recording, Communicator& comm, const SizedCall& call, Caller caller,
                       MPI_Request request) {
    Recorder& recorder = recording.recorder;
    recorder.attempt([&] { recording.requests.add_persistent(request, recorder.prepare(comm, call, caller)); });
}

template <Collective collective, Form form>
struct CollectiveHandler {
    static constexpr Operation operation{collective, form};

    template <class... Arguments>
    [[gnu::always_inline]] static int handle(auto real, Caller caller, Arguments... arguments) {
        constexpr std::size_t last = sizeof...(Arguments) - 1;
        const Scope scope;
        Recording* recording = scope.recording(caller);
        Communicator* comm = nullptr;
        SizedCall call;
        bool wanted = false;
        const bool prepared = recording != nullptr && recording->recorder.attempt([&]() __attribute__((always_inline)) {
            comm = recording->communicators.find(argument<last - static_cast<std::size_t>(form)>(arguments...));
            // A request that is made during a pause may be started after it.
            wanted = comm != nullptr && (form == Form::persistent || recording->recorder.wants(operation));
            if (!wanted) return;
            call = size_call(operation, describe(Of<collective>{}, comm->shape, arguments...), *comm,
                             recording->type_sizes);
        });
        if (!prepared || comm == nullptr) return real(arguments...);

        if (!wanted) {  // It keeps its number, so that later calls line up with those of ranks that record this one.
            ++comm->stream.skipped;
            const int error = real(arguments...);
            if (error != MPI_SUCCESS && is_rejection(error)) --comm->stream.skipped;
            return error;
        }
        Recorder& recorder = recording->recorder;
        if constexpr (form == Form::blocking) {
            const StreamKey stream = comm->stream.key;
            const auto entry = recorder.enter(*comm, call, caller);
            const int error = real(arguments...);
            if (entry) recorder.leave(stream, *entry, error != MPI_SUCCESS && is_rejection(error));
            return error;
        } else if constexpr (form == Form::nonblocking) {
            const auto pending = recorder.start(*comm, call, caller);
            const int error = real(arguments...);
            if (pending)
                after_start(*recording, *pending, error == MPI_SUCCESS ? argument<last>(arguments...) : nullptr);
            return error;
        } else {
            const int error = real(arguments...);
            if (error == MPI_SUCCESS) after_init(*recording, *comm, call, caller, *argument<last>(arguments...));
            return error;
        }
    }
};

}  // namespace a2ascope
