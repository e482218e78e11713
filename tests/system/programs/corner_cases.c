// Short programs around plain exchanges, in which a profiler may count too much or too little, or be noticed.

#include <stdio.h>

#include "common.h"

static void one_exchange(void) {
    exchange_on(MPI_COMM_WORLD, 1);
    if (world_rank == 0) puts("done");
}

static void no_calls(void) {}

static void collective_file_io(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    // Interleaved, so that the library has to exchange data between the ranks.
    MPI_Datatype stripes;
    MPI_Type_vector(8, 1, world_size, MPI_INT, &stripes);
    MPI_Type_commit(&stripes);
    MPI_File_set_view(file, world_rank * (MPI_Offset)sizeof(int), MPI_INT, stripes, "native", MPI_INFO_NULL);
    int values[8] = {0};
    MPI_File_write_all(file, values, LENGTH(values), MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Type_free(&stripes);
    one_exchange();
}

static int exchange_when_deleted(MPI_Comm comm, int key, void* value, void* state) {
    (void)comm, (void)key, (void)value, (void)state;
    exchange_on(MPI_COMM_WORLD, 2);
    return MPI_Barrier(MPI_COMM_WORLD);
}

static void callback_in_finalize(void) {
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, exchange_when_deleted, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    one_exchange();
}

static int refuse_copy(MPI_Comm comm, int key, void* state, void* value, void* copy, int* copied) {
    (void)comm, (void)key, (void)state, (void)value, (void)copy, (void)copied;
    require(0, "nobody to duplicate MPI_COMM_WORLD");
    return MPI_ERR_OTHER;
}

static void watched_world(void) {
    int key = 0;
    MPI_Comm_create_keyval(refuse_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    one_exchange();
}

static void send_to_self(int count) {
    int values[8] = {0};
    MPI_Sendrecv_replace(values, count, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

static void paused(void) {
    exchange_on(MPI_COMM_WORLD, 1);
    MPI_Pcontrol(0);
    exchange_on(MPI_COMM_WORLD, 2);
    send_to_self(5);
    MPI_Comm made_in_pause = reversed_world();
    sleep_ms(1000);
    MPI_Pcontrol(0);
    MPI_Pcontrol(1);
    exchange_on(made_in_pause, 3);
    send_to_self(2);
    MPI_Pcontrol(0);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pcontrol(2);
    exchange_on(MPI_COMM_WORLD, 4);
    MPI_Pcontrol(0);
}

static void paused_on_one_rank(void) {
    if (world_rank == 1) MPI_Pcontrol(0);
    exchange_on(MPI_COMM_WORLD, 1);
    MPI_Pcontrol(1);
    exchange_on(MPI_COMM_WORLD, 2);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv,
                        (Scenario[]){{"one-exchange", one_exchange},
                                     {"no-calls", no_calls},
                                     {"file-io", collective_file_io},
                                     {"callback-in-finalize", callback_in_finalize},
                                     {"watched-world", watched_world},
                                     {"paused", paused},
                                     {"paused-on-one-rank", paused_on_one_rank},
                                     {0}});
}
