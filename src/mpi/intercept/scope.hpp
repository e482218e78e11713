#pragma once

#include <tuple>

#include "mpi/record/recording.hpp"

namespace a2ascope {

/// Where the thread's outermost MPI call was made; a stack pointer of 0 outside one.
struct OpenCall {
    std::uintptr_t stack_pointer;
    std::uintptr_t return_address;

    /// An error handler can leave a call by longjmp, which runs no destructor, so the stack itself has to tell.
    bool encloses(Caller caller) const {
        if (caller.stack_pointer >= stack_pointer) [[likely]]
            return false;
#if defined(__x86_64__)
        return reinterpret_cast<const std::uintptr_t*>(stack_pointer)[-1] == return_address;
#else
        return true;
#endif
    }
};

[[gnu::tls_model("initial-exec")]] inline thread_local OpenCall open_call{};

/// Marks the thread as inside an MPI call. One call can pass through several names, as when another tool's MPI_X calls
/// PMPI_X, and only the outermost counts.
class Scope {
public:
    [[gnu::always_inline]] explicit Scope(Caller caller)
        : return_address_(caller.return_address), outermost_(!open_call.encloses(caller)) {
        if (outermost_) [[likely]]
            open_call = {caller.stack_pointer, caller.return_address};
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    [[gnu::always_inline]] ~Scope() {
        if (outermost_) [[likely]]
            open_call.stack_pointer = 0;
    }

    bool outermost() const { return outermost_; }

    /// Null unless this is the application's own call and there is a journal.
    [[gnu::always_inline]] Recording* recording() const {
        Recording* recording = current_recording.load(std::memory_order_acquire);
        const bool counts = outermost_ && recording != nullptr && recording->callers.is_application(return_address_);
        return counts ? recording : nullptr;
    }

private:
    std::uintptr_t return_address_;
    bool outermost_;
};

template <std::size_t index, class... Arguments>
A2ASCOPE_INLINE auto argument(Arguments... arguments) {
    return std::get<index>(std::tuple(arguments...));
}

}  // namespace a2ascope
