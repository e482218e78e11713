#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/call.hpp"
#include "check/open_requests.hpp"
#include "mpi/common/optional_lock.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope::check {

/// The application's requests. For any thread.
class RequestBook {
public:
    struct Persistent {
        Purpose purpose;
        /// For a collective. Its starts are numbered by themselves, since ranks may start several in any order.
        std::shared_ptr<Channel> channel = nullptr;
        std::string_view function = {};
        std::uint64_t starts = 0;
    };

    explicit RequestBook(bool threaded) : lock_(threaded) {}

    void add(const MPI_Request* variable, Birth birth, const Purpose& purpose);
    void add_persistent(MPI_Request handle, Persistent persistent);
    /// Counts a start, which may have changed the handle. Nothing for a request that is not known.
    std::optional<Persistent> restart(MPI_Request handle, MPI_Request new_handle);
    void complete(MPI_Request handle, const MPI_Request* variable);
    /// The application knows that it is complete, and need not wait for it.
    void excuse(MPI_Request handle);
    void free(MPI_Request handle, const MPI_Request* variable);
    /// For a send that goes on where nothing shows whether it is complete.
    void lose_sight_of(const Transfer& transfer);

    Purpose purpose_of(MPI_Request handle);
    /// What a wait for all of `handles`, or for any, can be blamed on.
    std::vector<Purpose> awaited(std::span<const MPI_Request> handles, bool needs_all);
    /// Asks the MPI library about every request, so no other thread may use it.
    std::vector<Transfer> unfinished_transfers();
    static bool is_finished(MPI_Request handle);
    std::vector<Birth> incomplete() const;

private:
    bool is_inactive(MPI_Request handle);

    OptionalLock lock_;
    OpenRequests open_;
    std::unordered_map<MPI_Request, Persistent> persistent_;
    std::unordered_set<Rank> unseen_destinations_;
    std::unordered_set<Rank> unseen_sources_;
};

}  // namespace a2ascope::check
