// Calls from the executable and from a shared library. The tests find the lines by their "site:" comments.

#include <mpi.h>

void transpose_in_library(int count);

// These two have equal frames, so only the return address tells their stacks apart.
__attribute__((noipa)) static void forward_transform(void) {
    transpose_in_library(1);  // site: forward
}

__attribute__((noipa)) static void backward_transform(void) {
    transpose_in_library(1);  // site: backward
}

__attribute__((always_inline)) static inline void inlined_sum(int* value) {
    MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // site: inlined
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    // The counter is volatile so that the loop is not unrolled into several call sites.
    for (volatile int step = 0; step < 5; ++step) {
        forward_transform();
        if (step % 2) backward_transform();
    }
    int value = 0;
    inlined_sum(&value);          // site: inliner
    MPI_Barrier(MPI_COMM_WORLD);  // site: first barrier
    MPI_Barrier(MPI_COMM_WORLD);  // site: second barrier
    MPI_Request request;
    MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);  // site: start
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
