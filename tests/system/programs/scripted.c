// Makes the calls in a script, which harness/script.py writes.

#include <stdio.h>
#include <stdlib.h>

#include "common.h"
#include "forms.h"

enum { slot_count = 8, block_bytes = 4096 };

static FILE* script;
static MPI_Comm comms[slot_count];
static int sizes[slot_count];
static char sent[max_ranks * block_bytes];
static char received[max_ranks * block_bytes];

static int read_number(void) {
    int number = 0;
    require(fscanf(script, "%d", &number) == 1, "a number in the script");
    return number;
}

// SIZE, then the members' world ranks in the communicator's order.
static void replace_communicator(int slot) {
    if (comms[slot] != MPI_COMM_NULL) MPI_Comm_free(&comms[slot]);
    sizes[slot] = read_number();
    int position = -1;
    for (int i = 0; i < sizes[slot]; ++i) {
        if (read_number() == world_rank) position = i;
    }
    MPI_Comm_split(MPI_COMM_WORLD, position < 0 ? MPI_UNDEFINED : 0, position, &comms[slot]);
}

// FORM, ITEM_BYTES, then the matrix of items, row by row.
static void call_collective(char kind, int slot) {
    MPI_Comm comm = comms[slot];
    const Form form = (Form)read_number();
    const int item_bytes = read_number();
    int rank = -1;
    if (comm != MPI_COMM_NULL) MPI_Comm_rank(comm, &rank);
    int out[max_ranks];
    int in[max_ranks];
    for (int sender = 0; sender < sizes[slot]; ++sender) {
        for (int receiver = 0; receiver < sizes[slot]; ++receiver) {
            const int count = read_number();
            if (sender == rank) out[receiver] = count;
            if (receiver == rank) in[sender] = count;
        }
    }
    if (comm == MPI_COMM_NULL) return;

    MPI_Datatype type;
    MPI_Type_contiguous(item_bytes, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    int offsets[max_ranks];
    MPI_Datatype types[max_ranks];
    for (int peer = 0; peer < sizes[slot]; ++peer) {
        offsets[peer] = peer * (kind == 'w' ? block_bytes : block_bytes / item_bytes);
        types[peer] = type;
    }
    if (kind == 'a') CALL(form, Alltoall, Ialltoall, sent, out[0], type, received, in[0], type, comm);
    if (kind == 'v') CALL(form, Alltoallv, Ialltoallv, sent, out, offsets, type, received, in, offsets, type, comm);
    if (kind == 'w') CALL(form, Alltoallw, Ialltoallw, sent, out, offsets, types, received, in, offsets, types, comm);
    MPI_Type_free(&type);
}

int main(int argc, char** argv) {
    require(argc == 2, "the path of a script");
    script = fopen(argv[1], "r");
    require(script != NULL, "a readable script");
    start_mpi(MPI_THREAD_SINGLE);
    for (int slot = 0; slot < slot_count; ++slot) comms[slot] = MPI_COMM_NULL;
    char kind = 0;
    while (fscanf(script, " %c", &kind) == 1) {
        const int slot = read_number();
        if (kind == 'c') {
            replace_communicator(slot);
        } else {
            call_collective(kind, slot);
        }
    }
    return MPI_Finalize();
}
