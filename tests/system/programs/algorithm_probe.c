// Usage: algorithm_probe BLOCK_BYTES...
// On each size of communicator, prints what algorithm_spy.c saw of each all-to-all call:
// "OPERATION RANKS BLOCK_BYTES ALGORITHM MESSAGES". Then it calls other collectives. Wrong data end the job.

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { most_ranks = 16 };

static void require(int holds) {
    if (!holds) MPI_Abort(MPI_COMM_WORLD, 3);
}

static void probe(MPI_Comm comm, int rank, int size, int bytes, int is_vector) {
    const char** algorithm = dlsym(RTLD_DEFAULT, "spied_algorithm");
    int* messages = dlsym(RTLD_DEFAULT, "spied_messages");
    char* sent = malloc(size * bytes + 1);
    char* received = calloc(size * bytes + 1, 1);
    int counts[most_ranks], offsets[most_ranks];
    for (int peer = 0; peer < size; ++peer) counts[peer] = bytes, offsets[peer] = peer * bytes;
    for (int at = 0; at < size * bytes; ++at) sent[at] = (char)(rank * size + at / bytes);
    *algorithm = "unseen";
    *messages = 0;
    const int status = is_vector
                           ? MPI_Alltoallv(sent, counts, offsets, MPI_BYTE, received, counts, offsets, MPI_BYTE, comm)
                           : MPI_Alltoall(sent, bytes, MPI_BYTE, received, bytes, MPI_BYTE, comm);
    for (int at = 0; at < size * bytes; ++at) require(status || received[at] == (char)(at / bytes * size + rank));
    if (rank == 0) {
        printf("MPI_Alltoall%s %d %d %s %d\n", is_vector ? "v" : "", size, bytes, status ? "fails" : *algorithm,
               *messages);
    }
    free(sent);
    free(received);
}

static void call_others(int rank, int size) {
    int value = rank == 0 ? 7 : 0, all[most_ranks];
    MPI_Request request;
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Scan(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allgather(&value, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(all[size - 1] == 7 * size * (rank + 1));
}

int main(int argc, char** argv) {
    int rank, world_size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (int size = 2; size <= world_size; ++size) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &comm);
        if (rank >= size) continue;
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
        for (int word = 1; word < argc; ++word) {
            for (int is_vector = 0; is_vector < 2; ++is_vector) probe(comm, rank, size, atoi(argv[word]), is_vector);
        }
        MPI_Comm_free(&comm);
    }
    if (!getenv("NO_OTHERS")) call_others(rank, world_size);
    return MPI_Finalize();
}
