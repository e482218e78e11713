// Every rank prints its host, how many ranks MPI says share its memory, and the first and last core it may run on.

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int neighbours = 0;
    MPI_Comm_size(node, &neighbours);
    MPI_Comm_free(&node);

    char host[256] = {0};
    gethostname(host, sizeof host - 1);
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    int first = -1;
    int last = -1;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (!CPU_ISSET(core, &mask)) continue;
        if (first < 0) first = core;
        last = core;
    }
    printf("rank %d %s %d %d %d\n", rank, host, neighbours, first, last);
    return MPI_Finalize();
}
