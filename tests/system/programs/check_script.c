// Makes the calls in the file script.RANK, right or wrong, and prints a checksum of its memory after each.
// checked_script.py writes the scripts. Progress goes to a file, since a stopped job may lose its last output.

#include "check_script.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check_main.h"
#include "common.h"
#include "forms.h"

enum { memory_ints = 1 << 19, summed_ints = 12 << 10, max_parts = 256, max_made = 4096, rubbish_count = -7 };

static int memory[memory_ints];
static FILE* script;
static char word[64];
static MPI_Datatype made[max_made];
static int made_count;

static int next_word(void) {
    return fscanf(script, "%63s", word) == 1;
}

static int is(const char* text) {
    return strcmp(word, text) == 0;
}

static int next_number(void) {
    require(next_word(), "a number");
    return atoi(word);
}

#define RETURN_IF_NAMED(handle) \
    if (is(#handle)) return handle

static MPI_Aint extent_of(MPI_Datatype type) {
    MPI_Aint start = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(type, &start, &extent);
    return extent;
}

static MPI_Datatype read_type(void);

static MPI_Datatype keep(MPI_Datatype type) {
    require(made_count < max_made, "fewer datatypes");
    return made[made_count++] = type;
}

// struct PARTS (LENGTH TYPE)...
static MPI_Datatype read_struct(void) {
    int lengths[max_parts];
    MPI_Aint starts[max_parts];
    MPI_Datatype types[max_parts];
    const int parts = next_number();
    require(parts <= max_parts, "fewer parts");
    MPI_Aint end = 0;
    for (int i = 0; i < parts; ++i) {
        lengths[i] = next_number();
        types[i] = read_type();
        starts[i] = end;
        end += (lengths[i] * extent_of(types[i]) + 7) / 8 * 8;
    }
    MPI_Datatype type;
    MPI_Type_create_struct(parts, lengths, starts, types, &type);
    // A subarray among the parts would alone set the bounds, and copies of the whole would overlap.
    MPI_Type_create_resized(keep(type), 0, end, &type);
    return type;
}

// CONSTRUCTOR BLOCKS LENGTH TYPE: that many blocks of that length, with gaps and backwards where it can be.
static MPI_Datatype read_repetition(void) {
    char name[sizeof word];
    memcpy(name, word, sizeof word);
    const int blocks = next_number();
    const int length = next_number();
    const MPI_Datatype old = read_type();
    memcpy(word, name, sizeof word);

    const int stride = length + 1;
    const MPI_Aint byte_stride = stride * extent_of(old);
    int lengths[max_parts];
    int starts[max_parts];
    MPI_Aint byte_starts[max_parts];
    require(blocks <= max_parts, "fewer blocks");
    for (int i = 0; i < blocks; ++i) {
        lengths[i] = length;
        starts[i] = (blocks - 1 - i) * stride;
        byte_starts[i] = (blocks - 1 - i) * byte_stride;
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    if (is("contiguous")) MPI_Type_contiguous(blocks * length, old, &type);
    if (is("vector")) MPI_Type_vector(blocks, length, stride, old, &type);
    if (is("hvector")) MPI_Type_create_hvector(blocks, length, byte_stride, old, &type);
    if (is("indexed")) MPI_Type_indexed(blocks, lengths, starts, old, &type);
    if (is("hindexed")) MPI_Type_create_hindexed(blocks, lengths, byte_starts, old, &type);
    if (is("indexed_block")) MPI_Type_create_indexed_block(blocks, length, starts, old, &type);
    if (is("hindexed_block")) MPI_Type_create_hindexed_block(blocks, length, byte_starts, old, &type);
    if (is("subarray")) {
        MPI_Type_create_subarray(2, (int[]){blocks, stride}, (int[]){blocks, length}, (int[]){0, 1}, MPI_ORDER_C, old,
                                 &type);
    }
    if (is("darray")) {
        MPI_Type_create_darray(2, 1, 1, (int[]){2 * blocks * length}, (int[]){MPI_DISTRIBUTE_CYCLIC}, &length,
                               (int[]){2}, MPI_ORDER_FORTRAN, old, &type);
    }
#if MPI_VERSION >= 4
    if (is("contiguous_c")) MPI_Type_contiguous_c((MPI_Count)blocks * length, old, &type);
    if (is("vector_c")) MPI_Type_vector_c(blocks, length, stride, old, &type);
    if (is("struct_c"))
        MPI_Type_create_struct_c(1, &(MPI_Count){(MPI_Count)blocks * length}, &(MPI_Count){0}, &old, &type);
#endif
    require(type != MPI_DATATYPE_NULL, "a known constructor");
    return type;
}

static MPI_Datatype read_derived_type(void) {
    MPI_Datatype type;
    if (is("struct")) return read_struct();
    if (is("dup")) {
        MPI_Type_dup(read_type(), &type);
    } else if (is("resized")) {
        const int extent = next_number();
        MPI_Type_create_resized(read_type(), 0, extent, &type);
    } else if (is("absolute")) {
        MPI_Aint address = 0;
        MPI_Get_address((char*)memory + next_number(), &address);
        MPI_Type_create_hindexed_block(1, 1, &address, read_type(), &type);
    } else {
        return read_repetition();
    }
    return type;
}

static MPI_Datatype type_named(void) {
    RETURN_IF_NAMED(MPI_DATATYPE_NULL);
    RETURN_IF_NAMED(MPI_CHAR);
    RETURN_IF_NAMED(MPI_BYTE);
    RETURN_IF_NAMED(MPI_PACKED);
    RETURN_IF_NAMED(MPI_INT);
    RETURN_IF_NAMED(MPI_UNSIGNED);
    RETURN_IF_NAMED(MPI_FLOAT);
    RETURN_IF_NAMED(MPI_INT64_T);
    RETURN_IF_NAMED(MPI_DOUBLE);
    RETURN_IF_NAMED(MPI_2INT);
    RETURN_IF_NAMED(MPI_FLOAT_INT);
    RETURN_IF_NAMED(MPI_DOUBLE_INT);
    return keep(read_derived_type());
}

// Inner types stay uncommitted, as they may.
static MPI_Datatype read_type(void) {
    next_word();
    return type_named();
}

static MPI_Datatype read_argument_type(void) {
    next_word();
    if (is("uncommitted")) return read_type();
    if (is("freed")) {
        MPI_Datatype type;
        MPI_Type_contiguous(1, MPI_INT, &type);
        MPI_Type_commit(&type);
        const MPI_Datatype stale = type;
        MPI_Type_free(&type);
        return stale;
    }
    const int made_before = made_count;
    MPI_Datatype type = type_named();
    if (made_count > made_before) MPI_Type_commit(&type);
    return type;
}

typedef struct {
    int counts[max_slots];
    int offsets[max_slots];
    MPI_Count large_counts[max_slots];
    MPI_Aint large_offsets[max_slots];
    MPI_Datatype types[max_slots];
} Arrays;

// BUFFER SLOTS (COUNT OFFSET TYPE)...
static Side read_side(Arrays* arrays) {
    next_word();
    void* data = is("MPI_IN_PLACE") ? MPI_IN_PLACE : is("NULL") ? NULL : (char*)memory + atoi(word);
    const int slots = next_number();
    require(slots <= max_slots, "fewer slots");
    if (slots == 0) return (Side){.data = data, .count = rubbish_count, .type = MPI_DATATYPE_NULL};
    for (int i = 0; i < slots; ++i) {
        arrays->large_counts[i] = arrays->counts[i] = next_number();
        arrays->large_offsets[i] = arrays->offsets[i] = next_number();
        arrays->types[i] = read_argument_type();
    }
    return (Side){data,          arrays->counts,    arrays->offsets, arrays->large_counts, arrays->large_offsets,
                  arrays->types, arrays->counts[0], arrays->types[0]};
}

static void add(void* from, void* to, int* count, MPI_Datatype* type) {
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    for (int i = 0; i < *count * bytes / (int)sizeof(int); ++i) ((int*)to)[i] += ((int*)from)[i];
}

static MPI_Op read_op(const MPI_Op* own) {
    next_word();
    RETURN_IF_NAMED(MPI_OP_NULL);
    RETURN_IF_NAMED(MPI_SUM);
    RETURN_IF_NAMED(MPI_MAX);
    RETURN_IF_NAMED(MPI_BAND);
    RETURN_IF_NAMED(MPI_MAXLOC);
    RETURN_IF_NAMED(MPI_REPLACE);
    if (!is("freed")) return own[is("second")];
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    const MPI_Op stale = op;
    MPI_Op_free(&op);
    return stale;
}

static int read_root(void) {
    next_word();
    RETURN_IF_NAMED(MPI_ROOT);
    RETURN_IF_NAMED(MPI_PROC_NULL);
    return atoi(word);
}

static MPI_Comm read_comm(MPI_Comm current) {
    next_word();
    RETURN_IF_NAMED(MPI_COMM_NULL);
    if (!is("freed")) return current;
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    const MPI_Comm stale = comm;
    MPI_Comm_free(&comm);
    return stale;
}

static MPI_Comm everyone_else_twice(void) {
    int ends[max_slots];
    int edges[max_slots * max_slots];
    int count = 0;
    for (int rank = 0; rank < world_size; ++rank) {
        for (int i = 0; i < 2 * world_size; ++i) {
            if (i / 2 != rank) edges[count++] = i / 2;
        }
        ends[rank] = count;
    }
    MPI_Comm comm;
    MPI_Graph_create(MPI_COMM_WORLD, world_size, ends, edges, 0, &comm);
    return comm;
}

static MPI_Comm make_comm(void) {
    const MPI_Comm world = MPI_COMM_WORLD;
    const int next = (world_rank + 1) % world_size;
    const int previous = (world_rank + world_size - 1) % world_size;
    const int ones[] = {1, 1};
    MPI_Comm comm = world;
    next_word();
    if (is("graph")) comm = everyone_else_twice();
    if (is("grid")) MPI_Cart_create(world, 3, (int[]){world_size, 1, 1}, (int[]){1, 1, 0}, 0, &comm);
    if (is("line")) MPI_Cart_create(world, 1, &world_size, (int[]){0}, 0, &comm);
    if (is("ring")) {
        MPI_Dist_graph_create_adjacent(world, 2, (int[]){previous, next}, ones, 2, (int[]){next, previous}, ones,
                                       MPI_INFO_NULL, 0, &comm);
    }
    if (is("double-ring")) {
        MPI_Dist_graph_create(world, 1, &previous, (int[]){2}, (int[]){world_rank, world_rank}, ones, MPI_INFO_NULL, 0,
                              &comm);
    }
    if (is("inter")) {
        const int split = (world_size + 1) / 2;
        MPI_Comm half;
        MPI_Comm_split(world, world_rank < split, 0, &half);
        MPI_Intercomm_create(half, 0, world, world_rank < split ? split : 0, 0, &comm);
        MPI_Comm_free(&half);
    }
    return comm;
}

// SITE FORM ROOT OUT IN OP COMM
static void make_call(int step, MPI_Comm comm, const MPI_Op* ops) {
    static Arrays arrays[2];
    const int site = next_number();
    const Form form = next_number();
    Call call = {.root = read_root()};
    call.out = read_side(&arrays[0]);
    call.in = read_side(&arrays[1]);
    call.op = read_op(ops);
    call.comm = read_comm(comm);
    for (int i = 0; i < summed_ints; ++i) memory[i] = 100000 * world_rank + i;

    call_at_site(site, &call);
    if (form == nonblocking) MPI_Wait(&call.request, MPI_STATUS_IGNORE);
    if (form == persistent) start_twice_and_free(&call.request);
    while (made_count > 0) MPI_Type_free(&made[--made_count]);

    unsigned checksum = 0;
    for (int i = 0; i < summed_ints; ++i) checksum = checksum * 31 + (unsigned)memory[i];
    printf("checksum %d %d %u\n", step, world_rank, checksum);
}

static void follow_script(void) {
    snprintf(word, sizeof word, "script.%d", world_rank);
    script = fopen(word, "r");
    const int progress = open("progress", O_WRONLY | O_CREAT | O_APPEND, 0644);
    require(script != NULL && progress >= 0, "a script, and a file for progress");
    MPI_Op ops[2];
    for (int i = 0; i < LENGTH(ops); ++i) MPI_Op_create(add, 1, &ops[i]);
    MPI_Comm comm = MPI_COMM_WORLD;
    for (int step = 0; next_word();) {
        if (is("call")) {
            make_call(step, comm, ops);
            dprintf(progress, "%d %d\n", step++, world_rank);
        } else {
            if (comm != MPI_COMM_WORLD) MPI_Comm_free(&comm);
            comm = make_comm();
        }
    }
    if (comm != MPI_COMM_WORLD) MPI_Comm_free(&comm);
    for (int i = 0; i < LENGTH(ops); ++i) MPI_Op_free(&ops[i]);
}

int main(int argc, char** argv) {
    return run_scenarios(argc, argv, MPI_THREAD_SINGLE, (Scenario[]){{"script", follow_script}, {0}});
}
