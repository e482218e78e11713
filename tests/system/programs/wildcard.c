// Each rank would receive any message on MPI_COMM_WORLD, and fails if one is not the program's own.

#include "common.h"

enum { own_tag = 42 };

int main(void) {
    start_mpi(MPI_THREAD_SINGLE);
    static char anything[1 << 16];
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(anything, sizeof anything, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    exchange_on(MPI_COMM_WORLD, 1);
    exchange_on(reversed_world(), 2);
    MPI_Send(&world_rank, 1, MPI_INT, (world_rank + 1) % world_size, own_tag, MPI_COMM_WORLD);
    MPI_Wait(&request, &status);
    require(status.MPI_TAG == own_tag, "the program's own message");

    // The first and the last rank keep listening while the others are in MPI_Finalize.
    for (int round = 0; round < 30 && (world_rank == 0 || world_rank == world_size - 1); ++round) {
        int found = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
        require(!found, "no further message");
        sleep_ms(10);
    }
    return MPI_Finalize();
}
