// An MPI_Alltoallv of bytes that goes wrong on the last rank, from its fifth call on, in the way that FAULT names.

#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int MPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                  void* recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
    static int calls;
    static char elsewhere[1 << 16];
    int rank = 0;
    int size = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    const char* fault = ++calls >= 5 && rank == size - 1 ? getenv("FAULT") : "";

    const int swapped[] = {rdispls[1], rdispls[0]};
    const int error =
        PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, strcmp(fault, "stale") == 0 ? elsewhere : recvbuf,
                       recvcounts, strcmp(fault, "misplaced") == 0 ? swapped : rdispls, recvtype, comm);
    if (strcmp(fault, "bit") == 0) ((char*)recvbuf)[recvcounts[0] - 1] ^= 1;
    if (strcmp(fault, "slow") == 0) usleep(20000);
    if (strcmp(fault, "signal") == 0) raise(SIGTERM);
    return error;
}
