// Every collective in every form, with a checksum of each result. Arguments that MPI ignores are null or nonsense.

#include <stdio.h>

#include "common.h"
#include "forms.h"

enum { capacity = 64, buffer_length = capacity * 8, root = 1, ignored_count = 12345 };

static int sent[buffer_length];
static int received[buffer_length];
static Offset offsets[max_ranks];
static Offset byte_offsets[max_ranks];
static MPI_Datatype ints[max_ranks];
static Count by_rank[max_ranks];

static void print_and_refill(const char* family, Form form) {
    unsigned checksum = 0;
    for (int i = 0; i < buffer_length; ++i) {
        checksum = checksum * 31 + (unsigned)received[i];
        sent[i] = 1000 * world_rank + i;
        received[i] = 7 * world_rank - i;
    }
    printf("%s %d %d %u\n", family, form, world_rank, checksum);
}

#define RUN(name, ...)                 \
    do {                               \
        CALL(form, name, __VA_ARGS__); \
        print_and_refill(#name, form); \
    } while (0)

static void all_to_alls(Form form, MPI_Comm comm) {
    Count out[max_ranks];
    Count in[max_ranks];
    for (int peer = 0; peer < world_size; ++peer) {
        out[peer] = block_length(world_rank, peer, 1);
        in[peer] = block_length(peer, world_rank, 1);
    }
    RUN(Alltoall, Ialltoall, sent, 2, MPI_INT, received, 2, MPI_INT, comm);
    RUN(Alltoallv, Ialltoallv, sent, out, offsets, MPI_INT, received, in, offsets, MPI_INT, comm);
    RUN(Alltoallw, Ialltoallw, sent, out, byte_offsets, ints, received, in, byte_offsets, ints, comm);
}

static void all_to_alls_in_place(Form form, MPI_Comm comm) {
    Count both[max_ranks];
    for (int peer = 0; peer < world_size; ++peer) both[peer] = 1 + world_rank + peer;
    RUN(Alltoall, Ialltoall, MPI_IN_PLACE, ignored_count, MPI_DATATYPE_NULL, received, 2, MPI_INT, comm);
    RUN(Alltoallv, Ialltoallv, MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, received, both, offsets, MPI_INT, comm);
    RUN(Alltoallw, Ialltoallw, MPI_IN_PLACE, NULL, NULL, NULL, received, both, byte_offsets, ints, comm);
}

// Each rank sends to the next one only.
static void neighborhoods(Form form, MPI_Comm ring, int previous, int next) {
    const Count out = block_length(world_rank, next, 2);
    const Count in = block_length(previous, world_rank, 2);
    const MPI_Aint start = 0;
    RUN(Neighbor_alltoall, Ineighbor_alltoall, sent, 3, MPI_INT, received, 3, MPI_INT, ring);
    RUN(Neighbor_alltoallv, Ineighbor_alltoallv, sent, &out, offsets, MPI_INT, received, &in, offsets, MPI_INT, ring);
    RUN(Neighbor_alltoallw, Ineighbor_alltoallw, sent, &out, &start, ints, received, &in, &start, ints, ring);
    RUN(Neighbor_allgather, Ineighbor_allgather, sent, 4, MPI_INT, received, 4, MPI_INT, ring);
    RUN(Neighbor_allgatherv, Ineighbor_allgatherv, sent, by_rank[world_rank], MPI_INT, received, &by_rank[previous],
        offsets, MPI_INT, ring);
}

typedef struct {
    void* data;
    Count count;
    MPI_Datatype type;
} Buffer;

static Buffer unless_in_place(int in_place, void* data, Count count) {
    return in_place ? (Buffer){MPI_IN_PLACE, ignored_count, MPI_DATATYPE_NULL} : (Buffer){data, count, MPI_INT};
}

static Buffer at_root_only(void* data, Count count) {
    return world_rank == root ? (Buffer){data, count, MPI_INT} : (Buffer){NULL, ignored_count, MPI_DATATYPE_NULL};
}

static void rootless(Form form, MPI_Comm comm, int in_place) {
    Buffer out = unless_in_place(in_place, sent, 5);
    RUN(Allgather, Iallgather, out.data, out.count, out.type, received, 5, MPI_INT, comm);
    out = unless_in_place(in_place, sent, by_rank[world_rank]);
    RUN(Allgatherv, Iallgatherv, out.data, out.count, out.type, received, by_rank, offsets, MPI_INT, comm);
    RUN(Allreduce, Iallreduce, out.data, received, 6, MPI_INT, MPI_SUM, comm);
    RUN(Reduce_scatter, Ireduce_scatter, out.data, received, by_rank, MPI_INT, MPI_SUM, comm);
    RUN(Reduce_scatter_block, Ireduce_scatter_block, out.data, received, 7, MPI_INT, MPI_SUM, comm);
    RUN(Scan, Iscan, out.data, received, 8, MPI_INT, MPI_SUM, comm);
    RUN(Exscan, Iexscan, out.data, received, 9, MPI_INT, MPI_SUM, comm);
    CALL_ONE_OF(form, MPI_Barrier, MPI_Ibarrier, PERSISTENT(Barrier), comm);
}

static void rooted(Form form, MPI_Comm comm, int in_place) {
    const int root_in_place = in_place && world_rank == root;
    const Count* counts = world_rank == root ? by_rank : NULL;
    const Offset* starts = world_rank == root ? offsets : NULL;
    RUN(Bcast, Ibcast, received, 10, MPI_INT, root, comm);

    Buffer own = unless_in_place(root_in_place, sent, 11);
    Buffer all = at_root_only(received, 11);
    RUN(Gather, Igather, own.data, own.count, own.type, all.data, all.count, all.type, root, comm);
    own = unless_in_place(root_in_place, sent, by_rank[world_rank]);
    RUN(Gatherv, Igatherv, own.data, own.count, own.type, all.data, counts, starts, all.type, root, comm);
    RUN(Reduce, Ireduce, own.data, all.data, 12, MPI_INT, MPI_SUM, root, comm);

    all = at_root_only(sent, 13);
    own = unless_in_place(root_in_place, received, 13);
    RUN(Scatter, Iscatter, all.data, all.count, all.type, own.data, own.count, own.type, root, comm);
    own = unless_in_place(root_in_place, received, by_rank[world_rank]);
    RUN(Scatterv, Iscatterv, all.data, counts, starts, all.type, own.data, own.count, own.type, root, comm);
}

static void every_collective(int in_place) {
    require(world_size * capacity <= buffer_length, "fewer ranks");
    for (int peer = 0; peer < world_size; ++peer) {
        offsets[peer] = (Offset)peer * capacity;
        byte_offsets[peer] = offsets[peer] * (Offset)sizeof(int);
        ints[peer] = MPI_INT;
        by_rank[peer] = 2 * peer + 1;
    }
    const int previous = (world_rank + world_size - 1) % world_size;
    const int next = (world_rank + 1) % world_size;
    const int weight = 1;
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &previous, &weight, 1, &next, &weight, MPI_INFO_NULL, 0, &ring);
    print_and_refill("start", blocking);
    for (Form form = blocking; form < form_count; ++form) {
        (in_place ? all_to_alls_in_place : all_to_alls)(form, MPI_COMM_WORLD);
        neighborhoods(form, ring, previous, next);
        rootless(form, MPI_COMM_WORLD, in_place);
        rooted(form, MPI_COMM_WORLD, in_place);
    }
    MPI_Comm_free(&ring);
}

static void two_buffers(void) {
    every_collective(0);
}

static void one_buffer(void) {
    every_collective(1);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv, (Scenario[]){{"two-buffers", two_buffers}, {"in-place", one_buffer}, {0}});
}
