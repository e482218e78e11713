// Programs at the edges of what the checker follows. All are for two ranks.

#include <stdlib.h>
#include <unistd.h>

#include "check_main.h"
#include "common.h"

#define WORLD MPI_COMM_WORLD

static int data[2][8];

// Rank 0 does nothing but probe until rank 1 is past its wait, which must not sit out the checker's hold each time.
static void packed_while_probing(void) {
    for (int round = 0; round < 4; ++round) {
        MPI_Request request;
        MPI_Message message;
        MPI_Ibcast(data[0], world_rank == 0 ? 4 : 1, world_rank == 0 ? MPI_PACKED : MPI_INT, 0, WORLD, &request);
        for (int found = world_rank; !found; sleep_ms(1)) {
            if (round % 2 == 0) MPI_Iprobe(1, 0, WORLD, &found, MPI_STATUS_IGNORE);
            if (round % 2 == 1) MPI_Improbe(1, 0, WORLD, &found, &message, MPI_STATUS_IGNORE);
        }
        if (world_rank == 0 && round % 2 == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        if (world_rank == 0 && round % 2 == 1) MPI_Mrecv(NULL, 0, MPI_INT, &message, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (world_rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
    }
}

// No check can end before rank 1 is past its wait, since the root stays out of MPI until then.
static void many_unchecked(void) {
    MPI_Request requests[LENGTH(data[0])];
    const int is_root = world_rank == 0;
    for (int call = 0; call < LENGTH(requests); ++call)
        MPI_Ibcast(data[0] + call, is_root ? 4 : 1, is_root ? MPI_PACKED : MPI_INT, 0, WORLD, &requests[call]);
    while (is_root && access("past-the-wait", F_OK) != 0) sleep_ms(5);
    MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
    if (!is_root) fclose(fopen("past-the-wait", "w"));
}

// Open MPI lets this pass.
static void uncommitted_at_root(void) {
    MPI_Datatype type = MPI_INT;
    if (world_rank == 0) MPI_Type_contiguous(1, MPI_INT, &type);
    MPI_Request request;
    data[0][0] = 5 + world_rank;
    MPI_Gather(data[0], 1, MPI_INT, data[1], 1, type, 0, WORLD);
    MPI_Igather(data[0], 1, MPI_INT, data[1] + 2, 1, type, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(world_rank != 0 || (data[1][1] == 6 && data[1][3] == 6), "the gathered values");
    if (world_rank == 0) MPI_Type_free(&type);
}

static void return_errors(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
}

static void require_truncation(int code) {
    int error_class = MPI_SUCCESS;
    MPI_Error_class(code, &error_class);
    require(error_class == MPI_ERR_TRUNCATE, "a truncation");
}

static void handled_truncation(void) {
    MPI_Comm comm;
    MPI_Status status;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (world_rank == 0) {
        for (int message = 0; message < 3; ++message) MPI_Send(data[0], 8, MPI_INT, 1, 0, comm);
    } else {
        require_truncation(MPI_Recv(data[1], 1, MPI_INT, 0, 0, comm, &status));
        require_truncation(
            MPI_Sendrecv(data[0], 1, MPI_INT, MPI_PROC_NULL, 0, data[1], 1, MPI_INT, 0, 0, comm, &status));
        require_truncation(MPI_Sendrecv_replace(data[1], 1, MPI_INT, MPI_PROC_NULL, 0, 0, 0, comm, &status));
    }
    MPI_Comm_free(&comm);
}

static void mismatch_on(MPI_Comm comm) {
    MPI_Bcast(data[0], 1, world_rank == 0 ? MPI_INT : MPI_FLOAT, 0, comm);
}

static void exit_after_error(void) {
    mismatch_on(WORLD);
    exit(0);
}

// Rank 1 is the one that found the error.
static void abort_after_error(void) {
    mismatch_on(WORLD);
    if (world_rank == 0) MPI_Abort(WORLD, 0);
    pause();
}

static void renamed(void) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_name(comm, "before");
    MPI_Barrier(comm);
    MPI_Comm_set_name(comm, "after");
    mismatch_on(comm);
    MPI_Comm_free(&comm);
}

static void exchange_on_graph(int sources, int destinations) {
    const int other = 1 - world_rank;
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(WORLD, sources, &other, data[0], destinations, &other, data[0], MPI_INFO_NULL, 0,
                                   &graph);
    MPI_Neighbor_alltoall(data[0], 1, MPI_INT, data[1], 1, MPI_INT, graph);
    MPI_Comm_free(&graph);
}

static void lone_source(void) {
    exchange_on_graph(1, world_rank == 0);
}

static void lone_destination(void) {
    exchange_on_graph(world_rank == 0, 1);
}

static void wait_beside_inactive(void) {
    MPI_Request requests[2];
    int index = 0;
    MPI_Send_init(data[0], 1, MPI_INT, 1 - world_rank, 0, WORLD, &requests[0]);
    MPI_Irecv(data[1], 1, MPI_INT, 1 - world_rank, 0, WORLD, &requests[1]);
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
}

// Blocks that interleave are legal, and then both go to one place.
static void intricate_blocks(void) {
    enum { pieces = 50000 };
    static int sent[pieces];
    static int received[2 * pieces];
    MPI_Datatype strided, column;
    MPI_Type_vector(pieces, 1, 2, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &column);
    MPI_Type_commit(&column);
    MPI_Allgatherv(sent, pieces, MPI_INT, received, (int[]){1, 1}, (int[]){0, 1}, column, WORLD);
    MPI_Allgatherv(sent, pieces, MPI_INT, received, (int[]){1, 1}, (int[]){1, 1}, column, WORLD);  // site: one place
}

int main(int argc, char** argv) {
    return run_scenarios(argc, argv, MPI_THREAD_SINGLE,
                         (Scenario[]){{"packed-while-probing", packed_while_probing},
                                      {"many-unchecked", many_unchecked},
                                      {"uncommitted-at-root", uncommitted_at_root},
                                      {"return-errors", return_errors},
                                      {"handled-truncation", handled_truncation},
                                      {"exit-after-error", exit_after_error},
                                      {"abort-after-error", abort_after_error},
                                      {"renamed", renamed},
                                      {"lone-source", lone_source},
                                      {"lone-destination", lone_destination},
                                      {"wait-beside-inactive", wait_beside_inactive},
                                      {"intricate-blocks", intricate_blocks},
                                      {0}});
}
