#pragma once

#include "mpi/intercept/scope.hpp"
#include "mpi/job/lifetime.hpp"

namespace a2ascope {

template <void (*on_success)() noexcept>
struct InitHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const Scope scope(caller);
        const int error = real(arguments...);
        if (scope.outermost() && error == MPI_SUCCESS) on_success();
        return error;
    }
};

struct SessionFinalizeHandler {
    static int handle(auto real, Caller caller, auto* session) {
        const Scope scope(caller);
        if (scope.outermost()) closing();
        return real(session);
    }
};

struct PcontrolHandler {
    static int handle(auto real, Caller caller, int level, auto... rest) {
        const Scope scope(caller);
        if (Recording* recording = scope.recording()) recording->recorder.set_paused(level == 0);
        return real(level, rest...);
    }
};

}  // namespace a2ascope
