// A toy simulation whose phases each exchange data in another pattern. It runs on any number of ranks.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { steps = 24, largest_block = 8192 };

static int rank, size;
static double *outgoing, *incoming;
static int *send_counts, *receive_counts, *offsets;

// How many doubles one rank sends to another.
typedef int BlockLength(int sender, int receiver);

static void set_counts(BlockLength* length) {
    for (int peer = 0; peer < size; ++peer) {
        send_counts[peer] = length(rank, peer);
        receive_counts[peer] = length(peer, rank);
    }
}

static int from_first_rank(int sender, int receiver) {
    return sender == 0 ? 4096 + 8 * (receiver % 4) : 0;
}

static int to_first_rank(int sender, int receiver) {
    return receiver == 0 ? largest_block - 8 * (sender % 4) : 0;
}

static int to_adjacent_ranks(int sender, int receiver) {
    return abs(sender - receiver) == 1 ? 256 : 0;
}

static int mostly_to_low_ranks(int sender, int receiver) {
    return 1 + sender % 4 + largest_block / 2 / (receiver + 1) / (receiver + 1);
}

// One to many.
static void distribute_input(void) {
    set_counts(from_first_rank);
    MPI_Alltoallv(outgoing, send_counts, offsets, MPI_DOUBLE, incoming, receive_counts, offsets, MPI_DOUBLE,
                  MPI_COMM_WORLD);
}

// Uniform, as in a parallel FFT.
static void transpose_grid(void) {
    MPI_Alltoall(outgoing, 1024, MPI_DOUBLE, incoming, 1024, MPI_DOUBLE, MPI_COMM_WORLD);
}

// Sparse: most of the matrix is zero.
static void exchange_halos(void) {
    set_counts(to_adjacent_ranks);
    MPI_Alltoallv(outgoing, send_counts, offsets, MPI_DOUBLE, incoming, receive_counts, offsets, MPI_DOUBLE,
                  MPI_COMM_WORLD);
}

// Skewed: a few ranks receive most of the bytes.
static void migrate_particles(void) {
    set_counts(mostly_to_low_ranks);
    MPI_Alltoallv(outgoing, send_counts, offsets, MPI_DOUBLE, incoming, receive_counts, offsets, MPI_DOUBLE,
                  MPI_COMM_WORLD);
}

// Many to one.
static void collect_snapshot(void) {
    set_counts(to_first_rank);
    MPI_Alltoallv(outgoing, send_counts, offsets, MPI_DOUBLE, incoming, receive_counts, offsets, MPI_DOUBLE,
                  MPI_COMM_WORLD);
}

static void pass_boundary_on(void) {
    MPI_Sendrecv(outgoing, 512, MPI_DOUBLE, (rank + 1) % size, 0, incoming, 512, MPI_DOUBLE, (rank + size - 1) % size,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double sum_residuals(double own) {
    double total = 0;
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

// The last rank has more work than the others, who wait for it in the next collective.
static void compute(void) {
    const struct timespec work = {.tv_nsec = rank == size - 1 ? 12000000 : 2000000};
    nanosleep(&work, NULL);
}

static void* allocate_per_rank(size_t bytes) {
    void* memory = calloc((size_t)size, bytes);
    if (!memory) MPI_Abort(MPI_COMM_WORLD, 1);
    return memory;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    outgoing = allocate_per_rank(largest_block * sizeof(double));
    incoming = allocate_per_rank(largest_block * sizeof(double));
    send_counts = allocate_per_rank(sizeof(int));
    receive_counts = allocate_per_rank(sizeof(int));
    offsets = allocate_per_rank(sizeof(int));
    for (int peer = 0; peer < size; ++peer) offsets[peer] = peer * largest_block;

    distribute_input();
    double residual = 0;
    for (int step = 1; step <= steps; ++step) {
        for (int direction = 0; direction < 2; ++direction) {
            compute();
            transpose_grid();
        }
        exchange_halos();
        pass_boundary_on();
        if (step % 3 == 0) migrate_particles();
        if (step % 4 == 0) residual = sum_residuals(1.0 / step);
        if (step % 8 == 0) collect_snapshot();
    }
    if (rank == 0) printf("%d steps on %d ranks, residual %.4f\n", steps, size, residual);

    free(offsets);
    free(receive_counts);
    free(send_counts);
    free(incoming);
    free(outgoing);
    MPI_Finalize();
    return 0;
}
