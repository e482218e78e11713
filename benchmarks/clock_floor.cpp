// The least that any tool which times every call must do: read the clock before and after it.

#include <mpi.h>

#include "capture/clock.hpp"

namespace {

volatile std::uint64_t last_duration;

template <class... Arguments>
int timed(int (*function)(Arguments...), std::type_identity_t<Arguments>... arguments) {
    const std::uint64_t start = a2ascope::read_ticks();
    const int error = function(arguments...);
    last_duration = a2ascope::read_ticks() - start;
    return error;
}

}  // namespace

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
    a2ascope::choose_clock();
    return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype, void* recvbuf,
                  const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm) {
    return timed(PMPI_Alltoallv, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm) {
    return timed(PMPI_Allreduce, sendbuf, recvbuf, count, datatype, op, comm);
}
