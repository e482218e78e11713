// Makes invalid calls and prints what MPI answers, between two valid exchanges.

#include <stdio.h>

#include "common.h"

static int handler_calls;

static void count_error(MPI_Comm* comm, int* code, ...) {
    (void)comm, (void)code;
    ++handler_calls;
}

static void print_error(const char* mistake, int code) {
    int error_class = 0;
    MPI_Error_class(code, &error_class);
    require(error_class != MPI_SUCCESS, "an error");
    printf("rank %d, %s: class %d, handler calls %d\n", world_rank, mistake, error_class, handler_calls);
}

static void make_mistakes(MPI_Errhandler handler) {
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(world, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    exchange_on(world, 1);

    int out[max_ranks] = {0};
    int in[max_ranks];
    MPI_Request request = MPI_REQUEST_NULL;
    print_error("negative count", MPI_Alltoall(out, -1, MPI_INT, in, -1, MPI_INT, world));
    print_error("null type", MPI_Alltoall(out, 1, MPI_DATATYPE_NULL, in, 1, MPI_DATATYPE_NULL, world));
    print_error("null communicator", MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, MPI_COMM_NULL));
    print_error("failed start", MPI_Ialltoall(out, -1, MPI_INT, in, -1, MPI_INT, world, &request));
    print_error("no such root", MPI_Bcast(in, 1, MPI_INT, world_size + 5, world));
    print_error("null reduction", MPI_Allreduce(out, in, 1, MPI_INT, MPI_OP_NULL, world));
    print_error("no such rank", MPI_Send(out, 1, MPI_INT, 1000000, 0, world));
    print_error("null message type", MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, world));
    print_error("null request", MPI_Start(&(MPI_Request){MPI_REQUEST_NULL}));
    print_error("null parent", MPI_Comm_dup(MPI_COMM_NULL, &(MPI_Comm){MPI_COMM_NULL}));
#ifdef OPEN_MPI  // MPICH checks neither.
    print_error("null counts", MPI_Alltoallv(out, NULL, NULL, MPI_INT, in, NULL, NULL, MPI_INT, world));
    print_error("no topology", MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, world));
#endif
    exchange_on(world, 2);
}

static void returned(void) {
    make_mistakes(MPI_ERRORS_RETURN);
}

static void handled(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(count_error, &handler);
    make_mistakes(handler);
    MPI_Errhandler_free(&handler);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv, (Scenario[]){{"returned", returned}, {"handled", handled}, {0}});
}
