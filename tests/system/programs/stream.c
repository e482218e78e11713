// Usage: stream CALLS PATTERNS [GATE]. A long series of Alltoallv calls that cycles through up to a million patterns.
// Prints each rank's peak memory. Through the file GATE, harness/stream.py watches the ranks and holds them back.

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common.h"

enum { digit = 1000 };

typedef struct {
    atomic_llong allowed;  // The number of calls that may start, MPI_Finalize being the last.
    atomic_llong returned[max_ranks];
} Gate;

static Gate* open_gate(const char* path) {
    Gate* gate = mmap(NULL, sizeof(Gate), PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
    require(gate != MAP_FAILED, "a gate");
    return gate;
}

static void pass_gate(Gate* gate, int calls_made) {
    if (!gate) return;
    gate->returned[world_rank] = calls_made;
    while (gate->allowed <= calls_made) sleep_ms(1);
}

static int bytes_to(int receiver, int pattern) {
    return 1 + (receiver % 2 ? pattern / digit : pattern % digit);
}

static long peak_memory_kib(void) {
    FILE* status = fopen("/proc/self/status", "r");
    char line[256];
    long peak = 0;
    while (fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %ld", &peak) != 1) continue;
    fclose(status);
    return peak;
}

int main(int argc, char** argv) {
    require(argc >= 3, "the numbers of calls and patterns");
    const int calls = atoi(argv[1]);
    const int patterns = atoi(argv[2]);
    Gate* gate = argc > 3 ? open_gate(argv[3]) : NULL;
    start_mpi(MPI_THREAD_SINGLE);

    static char sent[max_ranks * digit];
    static char received[max_ranks * digit];
    int out[max_ranks];
    int in[max_ranks];
    int offsets[max_ranks];
    for (int call = 0; call < calls; ++call) {
        pass_gate(gate, call);
        for (int peer = 0; peer < world_size; ++peer) {
            out[peer] = bytes_to(peer, call % patterns);
            in[peer] = bytes_to(world_rank, call % patterns);
            offsets[peer] = peer * digit;
        }
        MPI_Alltoallv(sent, out, offsets, MPI_BYTE, received, in, offsets, MPI_BYTE, MPI_COMM_WORLD);
    }
    pass_gate(gate, calls);
    MPI_Finalize();
    printf("peak_kib %d %ld\n", world_rank, peak_memory_kib());
    return 0;
}
