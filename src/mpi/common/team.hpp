#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/run_info.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

/// All ranks, on a communicator of a2ascope's own. Waiting gives the core away, since ranks may outnumber cores.
class Team {
public:
    /// Takes over `comm`.
    explicit Team(MPI_Comm comm);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    Rank rank() const { return rank_; }
    std::uint32_t size() const { return size_; }

    /// `Team` itself uses only tag 0.
    MPI_Comm comm() const { return comm_; }

    void barrier() const;
    /// Rank 0's value.
    std::uint64_t broadcast(std::uint64_t value) const;
    std::uint64_t sum(std::uint64_t value) const;
    std::vector<std::uint64_t> gather_to_all(std::uint64_t value) const;

    /// Completes when the receiver has begun to take it, so that no rank is buried in messages.
    MPI_Request start_send(Rank to, std::span<const char> bytes) const;
    /// Returns at once if the message is small.
    void send(Rank to, std::span<const char> bytes) const;
    /// Returns the size of the message.
    std::size_t receive(Rank from, std::span<char> into) const;
    static void wait(MPI_Request& request, MPI_Status* status = MPI_STATUS_IGNORE);

private:
    MPI_Comm comm_;
    Rank rank_ = 0;
    std::uint32_t size_ = 0;
};

}  // namespace a2ascope
