// Seeded all-to-alls, each compared byte by byte, gaps included, with the library's non-blocking form of it.
// Usage: algorithms_random SEED CASES RANKS... Must be linked with witness.c.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "forms.h"
#include "witness.h"

static uint64_t seed;

/// The same on every rank that asks the same question.
static int draw(int below, int question, int first, int second) {
    uint64_t value = seed;
    for (const int* part = (const int[]){question, first, second, -1}; *part >= 0; ++part) {
        value = (value + (uint64_t)*part + 1) * 0x9e3779b97f4a7c15;
        value ^= value >> 29;
    }
    return (int)(value % (uint64_t)below);
}
#define DRAW(below, first, second) draw(below, __LINE__, first, second)

static void shuffle(int* values, int count, int salt) {
    for (int index = 0; index < count; ++index) {
        const int other = DRAW(index + 1, index, salt);
        values[index] = values[other];
        values[other] = index;
    }
}

// Blocks are made of triples of ints, which each rank lays out in its own way for each side.
enum { plain, contiguous, spaced, reversed, shifted, backwards, absolute, layout_count };

typedef struct {
    int* memory;
    size_t bytes;
    void* buffer;
    MPI_Datatype type;
    Count counts[max_ranks];
    Offset offsets[max_ranks];
} Side;

static MPI_Datatype triple(int layout, const int* origin) {
    MPI_Datatype inner;
    MPI_Datatype type;
    MPI_Aint address;
    MPI_Get_address(origin, &address);
    if (layout == spaced) {
        MPI_Type_vector(3, 1, 2, MPI_INT, &inner);
    } else if (layout == reversed || layout == shifted) {
        MPI_Type_create_indexed_block(3, 1, layout == reversed ? (int[]){2, 1, 0} : (int[]){-1, 0, 1}, MPI_INT, &inner);
    } else if (layout == absolute) {
        MPI_Type_create_hindexed_block(1, 3, &address, MPI_INT, &inner);
    } else {
        MPI_Type_contiguous(3, MPI_INT, &inner);
    }
    layout == backwards ? MPI_Type_create_resized(inner, 0, -4 * (MPI_Aint)sizeof(int), &type)
                        : MPI_Type_dup(inner, &type);
    MPI_Type_free(&inner);
    MPI_Type_commit(&type);
    return type;
}

/// An Alltoallv has its blocks in any order, with gaps, on both sides of the buffer's address.
static Side make_side(const int* triples, int size, int uneven, int salt) {
    Side side;
    const int layout = DRAW(3, salt, 0) == 0 ? plain : DRAW(layout_count, salt, 0);
    const int scale = layout == plain ? 3 : 1;
    int order[max_ranks] = {0};
    shuffle(order, size, salt);
    int end = 0;
    for (int index = 0; index < size; ++index) {
        const int peer = order[index];
        side.counts[peer] = (Count)scale * triples[peer];
        side.offsets[peer] = (Offset)scale * end;
        end += triples[peer] + uneven * DRAW(3, peer, salt);
    }
    const Offset back = (Offset)scale * DRAW(end + 1, salt, 0);
    for (int peer = 0; peer < size; ++peer) side.offsets[peer] -= back;

    const size_t half = 5 * (size_t)end + 8;
    side.bytes = 2 * half * sizeof(int);
    side.memory = malloc(side.bytes);
    for (size_t index = 0; index < 2 * half; ++index) side.memory[index] = (int)index * 1000 + salt;
    side.buffer = layout == absolute ? MPI_BOTTOM : side.memory + half;
    side.type = layout == plain ? MPI_INT : triple(layout, side.memory + half);
    return side;
}

static void free_side(Side* side) {
    if (side->type != MPI_INT) MPI_Type_free(&side->type);
    free(side->memory);
}

static int triples_between(int sender, int receiver, int uneven, int symmetric) {
    static const int most[] = {0, 1, 1, 2, 3, 5, 9, 20, 70, 700};
    const int largest = most[DRAW(LENGTH(most), 0, 0)];
    const int first = symmetric && sender > receiver ? receiver : sender;
    const int second = sender + receiver - first;
    if (!uneven) return largest;
    const int one_in = 1 + DRAW(2, 0, 0) * DRAW(20, 0, 0);
    return DRAW(one_in, first, second) == 0 ? DRAW(largest + 1, first, second) : 0;
}

/// Returns whether the call had data and went to the library.
static int compare_one_call(MPI_Comm comm, int rank, int size) {
    const int uneven = DRAW(3, 0, 0) != 0;
    const int in_place = DRAW(4, 0, 0) == 0;
    int out[max_ranks];
    int in[max_ranks];
    for (int peer = 0; peer < size; ++peer) {
        out[peer] = triples_between(rank, peer, uneven, in_place);
        in[peer] = triples_between(peer, rank, uneven, in_place);
    }
    Side from = make_side(out, size, uneven, 2 * rank + in_place);
    Side to = make_side(in, size, uneven, 2 * rank + 1);
    Side expected = make_side(in, size, uneven, 2 * rank + 1);

    MPI_Request request;
    if (uneven) {
        SIZED(MPI_Ialltoallv)
        (from.buffer, from.counts, from.offsets, from.type, expected.buffer, expected.counts, expected.offsets,
         expected.type, comm, &request);
    } else {
        SIZED(MPI_Ialltoall)
        (from.buffer, from.counts[0], from.type, expected.buffer, expected.counts[0], expected.type, comm, &request);
    }
    const long before = witnessed().all_to_alls;
    const void* source = in_place ? MPI_IN_PLACE : from.buffer;
    MPI_Datatype type = in_place ? MPI_DATATYPE_NULL : from.type;
    if (uneven) {
        SIZED(MPI_Alltoallv)
        (source, in_place ? NULL : from.counts, in_place ? NULL : from.offsets, type, to.buffer, to.counts, to.offsets,
         to.type, comm);
    } else {
        SIZED(MPI_Alltoall)(source, in_place ? -1 : from.counts[0], type, to.buffer, to.counts[0], to.type, comm);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    require(memcmp(to.memory, expected.memory, to.bytes) == 0, "the library's result");
    free_side(&from);
    free_side(&to);
    free_side(&expected);
    return (uneven || out[0] > 0) && witnessed().all_to_alls != before;
}

/// The messages that this rank sends for an Alltoallv in which only rank 0 has no data for others.
static long count_messages(MPI_Comm comm, int rank, int size) {
    int out[max_ranks];
    int in[max_ranks];
    int offsets[max_ranks];
    char bytes[2][max_ranks] = {{0}};
    for (int peer = 0; peer < size; ++peer) {
        out[peer] = rank != 0;
        in[peer] = peer != 0;
        offsets[peer] = peer;
    }
    const long before = witnessed().messages;
    MPI_Alltoallv(bytes[0], out, offsets, MPI_CHAR, bytes[1], in, offsets, MPI_CHAR, comm);
    return witnessed().messages - before;
}

int main(int argc, char** argv) {
    start_mpi(MPI_THREAD_SINGLE);
    const int cases = atoi(argv[2]);
    for (int word = 3; word < argc; ++word) {
        const int size = atoi(argv[word]);
        const uint64_t first_seed = strtoull(argv[1], NULL, 10) * 1000000 + (uint64_t)size * 1000;
        seed = first_seed;
        int ranks[max_ranks] = {0};
        shuffle(ranks, world_size, 0);
        const int rank = ranks[world_rank];
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &comm);
        if (comm == MPI_COMM_NULL) continue;
        // `auto` leaves a new communicator to the library for a while.
        long before = -1;
        long messages = 0;
        for (int call = 0; call < 300 && before != witnessed().all_to_alls; ++call) {
            before = witnessed().all_to_alls;
            messages = count_messages(comm, rank, size);
        }
        MPI_Allreduce(MPI_IN_PLACE, &messages, 1, MPI_LONG, MPI_SUM, comm);
        int declined = 0;
        for (; seed < first_seed + (uint64_t)cases; ++seed) declined += compare_one_call(comm, rank, size);
        if (rank == 0) printf("ranks-declined-messages %d %d %ld\n", size, declined, messages);
        MPI_Comm_free(&comm);
    }
    return MPI_Finalize();
}
