// Preloaded, it sees which all-to-all algorithm Open MPI runs, and how many messages MPICH hands to UCX.
// With INTERRUPTED set, a rank gets SIGTERM at the first block of 4 KiB.
//
// C++'s steady clock becomes one that no other load on the machine can move. Each reading takes a millisecond on it.
// With RIGGED set, so do 1,000 bytes of a block, and Open MPI's algorithms take 10 more, but for one at each size.

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { reading_ns = 1000000, byte_ns = 1000, handicap_ns = 10000000 };

const char* spied_algorithm = "";
int spied_messages = 0;
static long now_ns = 0;

long steady_clock_now(void) __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
long steady_clock_now(void) {
    return now_ns += reading_ns;
}

static void rig(const char* name, const char* favourite, long block_bytes) {
    spied_algorithm = name;
    if (getenv("RIGGED")) now_ns += byte_ns * block_bytes + (strcmp(name, favourite) == 0 ? 0 : handicap_ns);
    if (block_bytes == 4096 && getenv("INTERRUPTED")) raise(SIGTERM);
}

static void rig_alltoall(const char* name, int block_bytes) {
    rig(name, block_bytes < 100 ? "bruck" : block_bytes < 3000 ? "pairwise" : name, block_bytes);
}

static void rig_alltoallv(const char* name, long counts) {
    rig(name, "linear", *(const int*)counts);  // NOLINT(performance-no-int-to-ptr): it was passed as a pointer.
}

// None has more than ten arguments, each an integer or a pointer.
#define SPY(symbol, action)                                                                       \
    long symbol(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) { \
        static long (*next)(long, long, long, long, long, long, long, long, long, long);          \
        if (!next) next = dlsym(RTLD_NEXT, #symbol);                                              \
        action;                                                                                   \
        return next(a, b, c, d, e, f, g, h, i, j);                                                \
    }
#define SPY_ALLTOALL(suffix, name) SPY(ompi_coll_base_alltoall_intra_##suffix, rig_alltoall(name, (int)b))

SPY_ALLTOALL(basic_linear, "linear")
SPY_ALLTOALL(pairwise, "pairwise")
SPY_ALLTOALL(bruck, "bruck")
SPY_ALLTOALL(linear_sync, "linear_sync")
SPY_ALLTOALL(two_procs, "two_proc")
SPY(ompi_coll_base_alltoallv_intra_basic_linear, rig_alltoallv("linear", b))
SPY(ompi_coll_base_alltoallv_intra_pairwise, rig_alltoallv("pairwise", b))
SPY(ucp_tag_send_nbx, ++spied_messages)
