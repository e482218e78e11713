// Another profiler of the usual kind: it defines MPI names, calls the PMPI ones, and reports in MPI_Finalize.

#include <mpi.h>
#include <stdio.h>

static int initialised;
static int calls;

int MPI_Init(int* argc, char*** argv) {
    ++initialised;
    return PMPI_Init(argc, argv);
}

int MPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                  void* recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
    ++calls;
    return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}

int MPI_Finalize(void) {
    printf("other tool: %d MPI_Init, %d MPI_Alltoallv\n", initialised, calls);
    fflush(stdout);
    return PMPI_Finalize();
}
