// Two ranks exchange 20 messages each way: of 800 bytes from rank 0, and of 1,600 from rank 1.

#include <mpi.h>

int main(int argc, char** argv) {
    static char sent[1600];
    static char received[1600];
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < 20; ++round) {
        MPI_Sendrecv(sent, 800 * (rank + 1), MPI_BYTE, 1 - rank, 0, received, sizeof received, MPI_BYTE, 1 - rank, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
