#pragma once

#include "mpi/intercept/scope.hpp"
#include "mpi/job/serving.hpp"

namespace a2ascope {

/// Apart from `open_call`, because a rank must join the others' algorithm even from a callback inside another call.
[[gnu::tls_model("initial-exec")]] inline thread_local OpenCall open_served_call{};

/// An MPI_Alltoall or MPI_Alltoallv under `run --algorithm`. The algorithm takes the library's place, so the recorder
/// and the checker see the application's call and none of its messages.
class ServedCall {
public:
    [[gnu::always_inline]] explicit ServedCall(Caller caller)
        : scope_(caller), is_first_(!open_served_call.encloses(caller)) {
        if (is_first_) open_served_call = {caller.stack_pointer, caller.return_address};
        Serving* serving = current_serving.load(std::memory_order_acquire);
        if (is_first_ && serving != nullptr && serving->callers.is_application(caller.return_address)) {
            serving_ = serving;
        }
    }
    [[gnu::always_inline]] ~ServedCall() {
        if (is_first_) open_served_call.stack_pointer = 0;
    }

    const Scope& scope() const { return scope_; }
    /// Set by `run`.
    const ServedBy& served_by() const { return served_by_; }

    [[gnu::always_inline]] int run(auto library, auto... arguments) {
        if (serving_ == nullptr) return library(arguments...);
        const exchange::Outcome outcome = serving_->server.serve(serving_->algorithm, {arguments...});
        served_by_ = outcome.served_by;
        return outcome.is_declined() ? library(arguments...) : outcome.error;
    }

private:
    Scope scope_;
    bool is_first_;
    Serving* serving_ = nullptr;
    ServedBy served_by_ = ServedBy::not_asked;
};

}  // namespace a2ascope
