#pragma once

#include <tuple>

#include "mpi/record/recording.hpp"

namespace a2ascope {

[[gnu::tls_model("initial-exec")]] inline thread_local bool inside_mpi_call = false;

/// Marks the thread as inside an MPI call. One call can pass through several names, as when another tool's MPI_X calls
/// PMPI_X, and only the outermost counts.
class Scope {
public:
    Scope() : outermost_(!std::exchange(inside_mpi_call, true)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { inside_mpi_call = !outermost_; }

    bool outermost() const { return outermost_; }

    /// Null unless this is the application's own call and there is a journal.
    [[gnu::always_inline]] Recording* recording(Caller caller) const {
        Recording* recording = current_recording.load(std::memory_order_acquire);
        const bool counts =
            outermost_ && recording != nullptr && recording->callers.is_application(caller.return_address);
        return counts ? recording : nullptr;
    }

private:
    bool outermost_;
};

template <std::size_t index, class... Arguments>
A2ASCOPE_INLINE auto argument(Arguments... arguments) {
    return std::get<index>(std::tuple(arguments...));
}

}  // namespace a2ascope
