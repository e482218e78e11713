// Preloaded, it sees which all-to-all algorithm Open MPI runs, and how many messages MPICH hands to UCX.
// With RIGGED set, Open MPI's algorithms take a millisecond longer, but for one at each size.
// With INTERRUPTED set, a rank gets SIGTERM at the first block of 4 KiB.

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char* spied_algorithm = "";
int spied_messages = 0;

static void rig(const char* name, int block_bytes) {
    const char* favourite = block_bytes < 100 ? "bruck" : block_bytes < 3000 ? "pairwise" : name;
    if (getenv("RIGGED") && strcmp(name, favourite) != 0) usleep(1000);
    if (block_bytes == 4096 && getenv("INTERRUPTED")) raise(SIGTERM);
}

// None has more than ten arguments, each an integer or a pointer.
#define SPY(symbol, action)                                                                       \
    long symbol(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) { \
        static long (*next)(long, long, long, long, long, long, long, long, long, long);          \
        if (!next) next = dlsym(RTLD_NEXT, #symbol);                                              \
        action;                                                                                   \
        return next(a, b, c, d, e, f, g, h, i, j);                                                \
    }
#define SPY_ALLTOALL(suffix, name) SPY(ompi_coll_base_alltoall_intra_##suffix, rig(spied_algorithm = (name), (int)b))

SPY_ALLTOALL(basic_linear, "linear")
SPY_ALLTOALL(pairwise, "pairwise")
SPY_ALLTOALL(bruck, "bruck")
SPY_ALLTOALL(linear_sync, "linear_sync")
SPY_ALLTOALL(two_procs, "two_proc")
SPY(ompi_coll_base_alltoallv_intra_basic_linear, rig(spied_algorithm = "linear", 3000))
SPY(ompi_coll_base_alltoallv_intra_pairwise, spied_algorithm = "pairwise"; rig("", 0))
SPY(ucp_tag_send_nbx, ++spied_messages)
