// A wrong program for `run --check`: the last rank receives floats where the others send ints. MPI does not notice,
// because both have four bytes.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int* outgoing = calloc((size_t)size, sizeof(int));
    int* incoming = calloc((size_t)size, sizeof(int));
    if (!outgoing || !incoming) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Datatype received_type = rank == size - 1 ? MPI_FLOAT : MPI_INT;
    MPI_Alltoall(outgoing, 1, MPI_INT, incoming, 1, received_type, MPI_COMM_WORLD);
    if (rank == 0) puts("exchanged");

    free(incoming);
    free(outgoing);
    MPI_Finalize();
    return 0;
}
