// The last rank joins an MPI_Alltoall from inside an error handler, and so from inside another MPI call.
#include <mpi.h>
#include <stdio.h>

static void exchange(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int sent[2] = {10 * rank, 10 * rank + 1};
    int received[2] = {-1, -1};
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    printf("%d %d\n", received[0], received[1]);
}

static void handle(MPI_Comm* comm, int* error, ...) {
    (void)comm;
    (void)error;
    exchange();
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(handle, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    if (rank == 0) {
        exchange();
    } else {
        MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
