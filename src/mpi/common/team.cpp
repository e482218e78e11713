#include "mpi/common/team.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "capture/clock.hpp"

namespace a2ascope {

Team::Team(MPI_Comm comm) : comm_(comm) {
    int rank = 0;
    int size = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    rank_ = static_cast<Rank>(rank);
    size_ = static_cast<std::uint32_t>(size);
}

Team::~Team() {
    PMPI_Comm_free(&comm_);
}

void Team::wait(MPI_Request& request, MPI_Status* status) {
    const std::uint64_t start_ns = steady_ns();
    for (int done = 0; PMPI_Test(&request, &done, status) == MPI_SUCCESS && done == 0;) {
        // A pause of a sixteenth of the time so far adds little to a long wait and nothing to a short one.
        const std::uint64_t pause_us = (steady_ns() - start_ns) / 16'000;
        pause_us < 50 ? sched_yield() : ::usleep(static_cast<useconds_t>(std::min<std::uint64_t>(pause_us, 1000)));
    }
}

void Team::barrier() const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ibarrier(comm_, &request);
    wait(request);
}

std::uint64_t Team::broadcast(std::uint64_t value) const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Ibcast(&value, 1, MPI_UINT64_T, 0, comm_, &request);
    wait(request);
    return value;
}

std::uint64_t Team::sum(std::uint64_t value) const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, comm_, &request);
    wait(request);
    return value;
}

std::vector<std::uint64_t> Team::gather_to_all(std::uint64_t value) const {
    // A reduction, because Open MPI's non-blocking Allgather connects every pair of ranks.
    std::vector<std::uint64_t> values(size_);
    values[rank_] = value;
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(size_), MPI_UINT64_T, MPI_BOR, comm_, &request);
    wait(request);
    return values;
}

MPI_Request Team::start_send(Rank to, std::span<const char> bytes) const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Issend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to), 0, comm_, &request);
    return request;
}

void Team::send(Rank to, std::span<const char> bytes) const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to), 0, comm_, &request);
    wait(request);
}

std::size_t Team::receive(Rank from, std::span<char> into) const {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Irecv(into.data(), static_cast<int>(into.size()), MPI_BYTE, static_cast<int>(from), 0, comm_, &request);
    MPI_Status status;
    wait(request, &status);
    int size = 0;
    PMPI_Get_count(&status, MPI_BYTE, &size);
    return static_cast<std::size_t>(size);
}

}  // namespace a2ascope
