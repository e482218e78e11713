// Usage: spawn COMMAND... Spawns two ranks of a command that runs this program without arguments.

#include "common.h"

int main(int argc, char** argv) {
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Comm other_job;
    if (argc > 1) {
        exchange_on(MPI_COMM_WORLD, 1);
        MPI_Comm_spawn(argv[1], argv + 2, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other_job, MPI_ERRCODES_IGNORE);
    } else {
        MPI_Comm_get_parent(&other_job);
    }
    int sent[max_ranks] = {0};
    int received[max_ranks];
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, other_job);
    exchange_on(MPI_COMM_WORLD, argc > 1 ? 2 : 3);
    MPI_Comm_disconnect(&other_job);
    return MPI_Finalize();
}
