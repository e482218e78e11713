#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "mpi/intercept/scope.hpp"

namespace a2ascope {

// The requests among a call's first arguments.
inline std::span<const MPI_Request> requests_in(const MPI_Request* request, auto...) {
    return {request, request != nullptr ? 1U : 0U};
}
inline std::span<const MPI_Request> requests_in(int count, const MPI_Request* requests, auto...) {
    return {requests, requests != nullptr && count > 0 ? static_cast<std::size_t>(count) : 0};
}

/// For each kind of call: from its arguments after it has succeeded, whether it completed the request at `index`.
namespace completion {

struct Wait {
    static bool done(std::size_t /*index*/, auto...) { return true; }
};
struct Test {
    static bool done(std::size_t /*index*/, auto /*request*/, const int* flag, auto...) { return *flag != 0; }
};
struct Testall {
    static bool done(std::size_t /*index*/, int /*count*/, auto /*requests*/, const int* flag, auto...) {
        return *flag != 0;
    }
};
struct Any {
    static bool done(std::size_t index, int /*count*/, auto /*requests*/, const int* which, auto...) {
        return *which == static_cast<int>(index);
    }
};
struct Some {
    static bool done(std::size_t index, int /*count*/, auto /*requests*/, const int* count, const int* which, auto...) {
        const int* end = which + std::max(*count, 0);
        return std::find(which, end, static_cast<int>(index)) != end;
    }
};

}  // namespace completion

template <class Completion>
struct CompletionHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const Recording* current = current_recording.load(std::memory_order_acquire);
        if (current == nullptr || !current->requests.any_in_flight()) return real(arguments...);
        return follow(real, caller, arguments...);
    }

    [[gnu::noinline]] static int follow(auto real, Caller caller, auto... arguments) {
        const Scope scope(caller);
        Recording* recording = scope.recording();
        if (recording == nullptr) return real(arguments...);
        Recorder& recorder = recording->recorder;
        const std::span<const MPI_Request> requests = requests_in(arguments...);
        Requests::HeldList held;
        recorder.attempt([&] { recording->requests.take_in_flight(requests, held); });
        if (held.all().empty()) return real(arguments...);

        const std::uint64_t before = read_ticks();
        const int error = real(arguments...);
        const std::uint64_t after = read_ticks();
        if (recorder.recording()) recorder.add_nonblocking_busy_ticks(ticks_since(before, after));
        for (const auto& [index, request, call] : held.all()) {
            if (requests[index] == MPI_REQUEST_NULL ||
                (error == MPI_SUCCESS && Completion::done(index, arguments...))) {
                recorder.complete(call.pending, ticks_since(call.pending.start_ticks, after));
            } else {
                recorder.attempt(
                    [&, request = request, &call = call] { recording->requests.add_in_flight(request, call); });
            }
        }
        return error;
    }
};

/// MPI_Request_get_status is MPI_Test with the handle passed by value.
struct GetStatusHandler {
    static int handle(auto real, Caller caller, MPI_Request request, int* flag, MPI_Status* status) {
        const auto as_test = [real](const MPI_Request* handle, auto... rest) { return real(*handle, rest...); };
        return CompletionHandler<completion::Test>::handle(as_test, caller, &request, flag, status);
    }
};

struct StartHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const Scope scope(caller);
        Recording* recording = scope.recording();
        if (recording == nullptr) return real(arguments...);
        Recorder& recorder = recording->recorder;
        Requests::HeldList started;
        recorder.attempt([&] { recording->requests.start(requests_in(arguments...), started); });
        const int error = real(arguments...);
        if (error == MPI_SUCCESS) recording->requests.confirm_started(started.all());
        return error;
    }
};

struct RequestFreeHandler {
    static int handle(auto real, Caller caller, MPI_Request* request) {
        const Scope scope(caller);
        Recording* recording = scope.recording();
        if (recording != nullptr && request != nullptr) recording->requests.forget(*request);
        return real(request);
    }
};

}  // namespace a2ascope
