#pragma once

#include <atomic>

#include "mpi/common/caller_filter.hpp"
#include "mpi/record/communicator.hpp"
#include "mpi/record/recorder.hpp"
#include "mpi/record/requests.hpp"
#include "mpi/record/type_sizes.hpp"

namespace a2ascope {

/// All that the handlers work with. It is never destroyed: MPI calls its attributes' callbacks up to the very end.
struct Recording {
    Recording(JournalWriter& journal, Recorder::Settings settings, MPI_Group world)
        : recorder(journal, std::move(settings)), communicators(world) {}

    /// Null if `handle` is not valid, or recording has failed.
    [[gnu::always_inline]] Communicator* find(MPI_Comm handle) noexcept {
        Communicator* comm = nullptr;
        recorder.attempt([&]() __attribute__((always_inline)) { comm = communicators.find(handle); });
        return comm;
    }

    Recorder recorder;
    std::unique_ptr<PythonStacks> python = PythonStacks::attach();
    CallerFilter callers;
    Requests requests{recorder};
    TypeSizes type_sizes;
    Communicators<Communicator> communicators;
};

/// Null before MPI has started, after it has ended, and on a rank without a journal.
inline std::atomic<Recording*> current_recording{nullptr};

}  // namespace a2ascope
