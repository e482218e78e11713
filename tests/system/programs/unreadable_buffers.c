// All-to-alls of gigabytes between pages that nobody may read or write. Must be linked with no_transfer.c.

#include <sys/mman.h>

#include "common.h"
#include "forms.h"

#ifdef LARGE_COUNT
static const Count items = 5000000000;
#else
static const Count items = 2000000000;
#endif

int main(void) {
    start_mpi(MPI_THREAD_SINGLE);
    char* out = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(out != MAP_FAILED, "address space");
    char* in = out + (1 << 19);
    Count out_counts[max_ranks];
    Count in_counts[max_ranks];
    Offset offsets[max_ranks] = {0};
    for (int peer = 0; peer < world_size; ++peer) {
        out_counts[peer] = items + block_length(world_rank, peer, 1);
        in_counts[peer] = items + block_length(peer, world_rank, 1);
    }
    MPI_Comm comm = MPI_COMM_WORLD;
    SIZED(MPI_Alltoall)(out, items, MPI_DOUBLE, in, items, MPI_DOUBLE, comm);
    SIZED(MPI_Alltoall)(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, items, MPI_DOUBLE, comm);
    SIZED(MPI_Alltoallv)(out, out_counts, offsets, MPI_DOUBLE, in, in_counts, offsets, MPI_DOUBLE, comm);
    return MPI_Finalize();
}
