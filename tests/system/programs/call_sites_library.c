// The shared library of call_sites.c.

#include <mpi.h>

void transpose_in_library(int count) {
    int sent[16] = {0};
    int received[16];
    MPI_Alltoall(sent, count, MPI_INT, received, count, MPI_INT, MPI_COMM_WORLD);  // site: library
}
