// Five all-to-alls, with small and large blocks in turn. Given an argument, rank 1 has blocks of another size.

#include <mpi.h>

int main(int argc, char** argv) {
    static int out[1000];
    static int in[1000];
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int call = 0; call < 5; ++call) {
        const int count = (call % 2 == 0 ? 3 : 300) + (argc > 1 ? rank : 0);
        MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
