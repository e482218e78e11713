// Every rank exchanges data with the one half the job away and, given an argument, far more with its neighbour. Then it
// prints its host, how many ranks MPI says share its memory, and the cores that it may run on.

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common.h"

enum { block_bytes = 1000, halo_bytes = 20 * block_bytes };

static char sent[halo_bytes];
static char received[halo_bytes];

static void exchange_with_opposite(void) {
    int counts[max_ranks] = {0};
    const int offsets[max_ranks] = {0};
    counts[(world_rank + world_size / 2) % world_size] = block_bytes;
    MPI_Alltoallv(sent, counts, offsets, MPI_CHAR, received, counts, offsets, MPI_CHAR, MPI_COMM_WORLD);
}

static void exchange_halo(void) {
    MPI_Sendrecv(sent, halo_bytes, MPI_CHAR, world_rank ^ 1, 0, received, halo_bytes, MPI_CHAR, world_rank ^ 1, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void print_whereabouts(void) {
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int neighbours = 0;
    MPI_Comm_size(node, &neighbours);
    MPI_Comm_free(&node);

    char host[256] = {0};
    gethostname(host, sizeof host - 1);
    FILE* status = fopen("/proc/self/status", "r");
    require(status != NULL, "/proc/self/status can be read");
    const char* const label = "Cpus_allowed_list:";
    char line[4096];
    while (fgets(line, sizeof line, status) != NULL) {
        if (strstr(line, label) == line) printf("rank %d %s %d %s", world_rank, host, neighbours, line + strlen(label));
    }
    fclose(status);
}

int main(int argc, char** argv) {
    (void)argv;
    start_mpi(MPI_THREAD_SINGLE);
    exchange_with_opposite();
    if (argc > 1) exchange_halo();
    print_whereabouts();
    return MPI_Finalize();
}
