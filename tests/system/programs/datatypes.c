// All-to-alls whose bytes do not follow from the counts alone. For up to 4 ranks.

#include "common.h"
#include "forms.h"

enum { block_bytes = 1024 };

static char sent[4 * block_bytes];
static char received[4 * block_bytes];
static const int byte_offsets[] = {0, block_bytes, 2 * block_bytes, 3 * block_bytes};

static MPI_Datatype every_other_int(int count) {
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void derived(void) {
    MPI_Datatype strided = every_other_int(3);
    MPI_Alltoall(sent, 2, strided, received, 6, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoall(sent, 6, MPI_INT, received, 2, strided, MPI_COMM_WORLD);
    MPI_Type_free(&strided);

    MPI_Datatype padded;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &padded);
    MPI_Type_commit(&padded);
    MPI_Alltoall(sent, 5, padded, received, 5, padded, MPI_COMM_WORLD);
    MPI_Type_free(&padded);

    MPI_Alltoall(sent, 1, MPI_DOUBLE_INT, received, 1, MPI_DOUBLE_INT, MPI_COMM_WORLD);
    MPI_Datatype empty = every_other_int(0);
    MPI_Alltoall(sent, 5, empty, received, 5, empty, MPI_COMM_WORLD);
    MPI_Type_free(&empty);
}

static void per_rank(void) {
    MPI_Datatype own = every_other_int(world_rank + 1);
    int twos[] = {2, 2, 2, 2};
    int in[4];
    int in_offsets[4];
    for (int peer = 0; peer < world_size; ++peer) {
        in[peer] = 2 * (peer + 1);
        in_offsets[peer] = 16 * peer;
    }
    MPI_Alltoallv(sent, twos, (int[]){0, 2, 4, 6}, own, received, in, in_offsets, MPI_INT, MPI_COMM_WORLD);
    MPI_Type_free(&own);
}

// Both calls have the same counts.
static void per_peer(void) {
    for (int salt = 1; salt <= 2; ++salt) {
        MPI_Datatype out_types[4];
        MPI_Datatype in_types[4];
        int in[4];
        for (int peer = 0; peer < world_size; ++peer) {
            out_types[peer] = every_other_int(block_length(world_rank, peer, salt) + 1);
            in_types[peer] = MPI_INT;
            in[peer] = block_length(peer, world_rank, salt) + 1;
        }
        MPI_Alltoallw(sent, (int[]){1, 1, 1, 1}, byte_offsets, out_types, received, in, byte_offsets, in_types,
                      MPI_COMM_WORLD);
        for (int peer = 0; peer < world_size; ++peer) MPI_Type_free(&out_types[peer]);
    }
}

static void reused_handles(void) {
    for (int length = 1; length <= 4; ++length) {
        MPI_Datatype type = every_other_int(length);
        MPI_Alltoall(sent, 1, type, received, 1, type, MPI_COMM_WORLD);
        MPI_Type_free(&type);
    }
}

static void freed_before_completion(void) {
    MPI_Datatype type = every_other_int(3);
    MPI_Request pending;
    MPI_Request planned;
    MPI_Ialltoall(sent, 1, type, received, 1, type, MPI_COMM_WORLD, &pending);
    PERSISTENT(Alltoall)(sent, 2, type, received + block_bytes, 2, type, MPI_COMM_WORLD, MPI_INFO_NULL, &planned);
    MPI_Type_free(&type);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    type = every_other_int(7);
    start_twice_and_free(&planned);
    MPI_Type_free(&type);
}

// Rank 1 expects 10 bytes from rank 0, which sends 6. MPI forbids it, and both libraries let it pass.
static void mismatch(void) {
    int out[] = {6, 6, 6, 6};
    int in[] = {world_rank == 1 ? 10 : 6, 6, 6, 6};
    MPI_Alltoallv(sent, out, byte_offsets, MPI_BYTE, received, in, byte_offsets, MPI_BYTE, MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv,
                        (Scenario[]){{"derived", derived},
                                     {"per-rank", per_rank},
                                     {"per-peer", per_peer},
                                     {"reused-handles", reused_handles},
                                     {"freed-before-completion", freed_before_completion},
                                     {"mismatch", mismatch},
                                     {0}});
}
