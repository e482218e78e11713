// A preloaded witness for real applications. For each Alltoall and Alltoallv a rank adds a line to logged.RANK:
// the operation, then PEER:BYTES for each member of the communicator.

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static void log_call(const char* operation, const int* counts, int stride, MPI_Datatype type, MPI_Comm comm) {
    static FILE* log;
    static MPI_Group world;
    if (!log) {
        int rank = 0;
        char path[32];
        PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
        PMPI_Comm_group(MPI_COMM_WORLD, &world);
        snprintf(path, sizeof path, "logged.%d", rank);
        log = fopen(path, "w");
    }
    int size = 0;
    int item_bytes = 0;
    MPI_Group group;
    PMPI_Comm_size(comm, &size);
    PMPI_Type_size(type, &item_bytes);
    PMPI_Comm_group(comm, &group);
    fputs(operation, log);
    for (int peer = 0; peer < size; ++peer, counts += stride) {
        int world_rank = 0;
        PMPI_Group_translate_ranks(group, 1, &peer, world, &world_rank);
        fprintf(log, " %d:%lld", world_rank, (long long)*counts * item_bytes);
    }
    fputc('\n', log);
    fflush(log);
    PMPI_Group_free(&group);
}

// Open MPI's Fortran bindings call the PMPI names.
#pragma weak MPI_Alltoall = PMPI_Alltoall
#pragma weak MPI_Alltoallv = PMPI_Alltoallv

int PMPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm) {
    log_call("MPI_Alltoall", &recvcount, 0, recvtype, comm);
    return NEXT(PMPI_Alltoall)(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int PMPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                   void* recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm) {
    const int in_place = sendbuf == MPI_IN_PLACE;
    log_call("MPI_Alltoallv", in_place ? recvcounts : sendcounts, 1, in_place ? recvtype : sendtype, comm);
    return NEXT(PMPI_Alltoallv)(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}
