// A library that is loaded by a relative path.

#include <mpi.h>

void meet(void) {
    MPI_Barrier(MPI_COMM_WORLD);  // site: barrier
}
