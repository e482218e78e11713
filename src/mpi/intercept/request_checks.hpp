#pragma once

#include <array>

#include "mpi/intercept/collective_checks.hpp"
#include "mpi/intercept/request_handlers.hpp"

// Starting, completing and freeing requests. A wait becomes a loop of tests, so that the rank can tell others what it
// waits for.

namespace a2ascope::checks {

/// Handles as they were before a call. The first few need no allocation.
class CopiedRequests {
public:
    explicit CopiedRequests(std::span<const MPI_Request> requests) {
        if (requests.size() > few_.size()) many_.resize(requests.size());
        std::ranges::copy(requests, many_.empty() ? few_.data() : many_.data());
    }
    MPI_Request operator[](std::size_t index) const { return many_.empty() ? few_[index] : many_[index]; }

private:
    std::array<MPI_Request, 32> few_;
    std::vector<MPI_Request> many_;
};

struct StartCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        check::Checker& checker = *context.checker;
        const std::span<const MPI_Request> requests = requests_in(arguments...);
        const CopiedRequests before(requests);  // Open MPI may hand back another request.
        const int error = real(arguments...);
        if (error != MPI_SUCCESS) return error;
        const check::Birth birth = checker.birth(context);
        for (std::size_t index = 0; index < requests.size(); ++index) {
            std::optional<check::RequestBook::Persistent> started =
                checker.requests.restart(before[index], requests[index]);
            if (!started) continue;
            Purpose purpose = started->purpose;
            if (started->channel) {
                check::Call call;
                call.name = started->function;
                purpose.first_round = purpose.round;
                purpose.round = checker.start_kept(started->channel, call, birth.site,
                                                   check::Channel::round_id(purpose.round, started->starts));
            }
            checker.requests.add(&requests[index], birth, purpose);
        }
        return error;
    }
};

/// Runs `complete`, and strikes out the requests that it completed.
template <class Completion>
int completing(const Context& context, auto&& complete, auto... arguments) {
    const std::span<const MPI_Request> requests = requests_in(arguments...);
    const CopiedRequests before(requests);
    const int error = complete();
    for (std::size_t index = 0; index < requests.size(); ++index) {
        if (before[index] == MPI_REQUEST_NULL) continue;
        if (requests[index] == MPI_REQUEST_NULL || (error == MPI_SUCCESS && Completion::done(index, arguments...))) {
            context.checker->requests.complete(before[index], &requests[index]);
        } else if (error != MPI_SUCCESS) {
            context.checker->requests.excuse(before[index]);  // A persistent one may have ended with the error.
        }
    }
    return error;
}

// The test for each kind of wait.
inline int test_for(int& done, MPI_Request* request, MPI_Status* status) {
    return LIBRARY(PMPI_Test)(request, &done, status);
}
inline int test_for(int& done, int count, MPI_Request* requests, MPI_Status* statuses) {
    return LIBRARY(PMPI_Testall)(count, requests, &done, statuses);
}
inline int test_for(int& done, int count, MPI_Request* requests, int* index, MPI_Status* status) {
    return LIBRARY(PMPI_Testany)(count, requests, index, &done, status);
}
inline int test_for(int& done, int count, MPI_Request* requests, int* completed, int* indices, MPI_Status* statuses) {
    const int error = LIBRARY(PMPI_Testsome)(count, requests, completed, indices, statuses);
    done = error == MPI_SUCCESS && *completed != 0 ? 1 : 0;
    return error;
}

template <class Completion>
struct WaitCheck {
    static constexpr bool sees_all = true;
    static constexpr bool needs_all = std::is_same_v<Completion, completion::Wait>;

    static int run(const Context& context, auto real, auto... arguments) {
        const std::span<const MPI_Request> requests = requests_in(arguments...);
        if (context.is_from_library || requests.empty()) return real(arguments...);
        check::Checker& checker = *context.checker;
        const auto complete = [&] {
            if (!context.is_own) return real(arguments...);
            int error = MPI_SUCCESS;
            int done = 0;
            const auto attempt = [&] {
                if (checker.holds(requests, needs_all)) return false;
                return (error = test_for(done, arguments...)) != MPI_SUCCESS || done != 0;
            };
            checker.wait(context, attempt, [&] { return check::Blame{checker.requests.awaited(requests, needs_all)}; });
            return error;
        };
        return completing<Completion>(context, complete, arguments...);
    }
};

template <class Completion>
struct TestCheck {
    static constexpr bool sees_all = true;
    static constexpr bool needs_all =
        !std::is_same_v<Completion, completion::Any> && !std::is_same_v<Completion, completion::Some>;

    static int run(const Context& context, auto real, auto... arguments) {
        if (context.is_from_library) return real(arguments...);
        const bool is_held = context.is_own && context.checker->holds(requests_in(arguments...), needs_all);
        if constexpr (needs_all) {
            if (int* flag = argument<sizeof...(arguments) - 2>(arguments...); is_held && flag != nullptr) {
                *flag = 0;
                return MPI_SUCCESS;
            }
        }
        return completing<Completion>(
            context, [&] { return real(arguments...); }, arguments...);
    }
};

struct GetStatusCheck {
    static int run(const Context& context, auto real, MPI_Request request, int* flag, MPI_Status* status) {
        if (context.checker->has_kept_rounds()) context.checker->poll();
        const int error = real(request, flag, status);
        if (error == MPI_SUCCESS && *flag != 0) context.checker->requests.excuse(request);
        return error;
    }
};

struct RequestFreeCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, MPI_Request* request) {
        if (request != nullptr && !context.is_from_library) context.checker->requests.free(*request, request);
        return real(request);
    }
};

}  // namespace a2ascope::checks
