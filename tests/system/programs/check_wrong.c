// Wrong programs whose fault is not in one call's arguments. In the hangs, the last rank is the one that strays.

#include <stdlib.h>

#include "check_main.h"
#include "common.h"
#include "forms.h"

#define WORLD MPI_COMM_WORLD

static int data[2][max_ranks];

static int last_rank(void) {
    return world_size - 1;
}

static void meet_unless_last(void (*stray)(void)) {
    if (world_rank == last_rank()) stray();
    MPI_Barrier(WORLD);  // site: barrier
}

static void receive(void) {
    MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);  // site: receive
}

static void receive_from_anyone(void) {
    MPI_Recv(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);  // site: wildcard
}

static void send(void) {
    MPI_Ssend(data, 1, MPI_INT, 0, 0, WORLD);  // site: send
}

static void send_much(void) {
    static int much[1 << 20];
    MPI_Send(much, LENGTH(much), MPI_INT, 0, 0, WORLD);  // site: long send
}

static void probe(void) {
    MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);  // site: probe
}

static void swap(void) {
    MPI_Sendrecv_replace(data, 1, MPI_INT, 0, 0, 0, 0, WORLD, MPI_STATUS_IGNORE);  // site: swap
}

static void wait_for_message(void) {
    MPI_Request request;
    MPI_Irecv(data, 1, MPI_INT, 0, 0, WORLD, &request);  // site: posted
    MPI_Wait(&request, MPI_STATUS_IGNORE);               // site: wait for message
}

#define BARRIER_AGAINST(stray)                  \
    static void barrier_against_##stray(void) { \
        meet_unless_last(stray);                \
    }

BARRIER_AGAINST(receive)
BARRIER_AGAINST(receive_from_anyone)
BARRIER_AGAINST(send)
BARRIER_AGAINST(send_much)
BARRIER_AGAINST(probe)
BARRIER_AGAINST(swap)
BARRIER_AGAINST(wait_for_message)

static void crossed_communicators(void) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    if (world_rank == last_rank()) MPI_Allreduce(data[0], data[1], 1, MPI_INT, MPI_SUM, copy);  // site: on the copy
    MPI_Barrier(WORLD);                                                                         // site: on the world
}

static void wait_against_receive(void) {
    if (world_rank == last_rank()) receive();
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);          // site: started
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // site: wait for barrier
}

static void constructor_against_receive(void) {
    if (world_rank == last_rank()) receive();
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);  // site: constructor
}

static void finalize_against_receive(void) {
    if (world_rank == last_rank()) receive();
}

static void ring_of_receives(void) {
    MPI_Recv(data, 1, MPI_INT, (world_rank + 1) % world_size, 0, WORLD, MPI_STATUS_IGNORE);  // site: ring
}

// Three ranks, a communicator for each two of them, and each rank begins with another one.
static void triangle(void) {
    MPI_Comm without[3];
    for (int i = 0; i < 3; ++i) MPI_Comm_split(WORLD, world_rank == i, 0, &without[i]);
    if (world_rank == 0) MPI_Barrier(without[2]);                                             // site: 0 with 1
    if (world_rank == 1) MPI_Alltoall(data[0], 1, MPI_INT, data[1], 1, MPI_INT, without[0]);  // site: 1 with 2
    if (world_rank == 2) MPI_Allreduce(data[0], data[1], 1, MPI_INT, MPI_SUM, without[1]);    // site: 2 with 0
}

// Rank 1 computes for longer than the test may take, and is no part of the cycle. For 3 ranks.
static void busy_bystander(void) {
    MPI_Comm others;
    MPI_Comm_split(WORLD, world_rank == 1, 0, &others);
    if (world_rank == 1) sleep_ms(600000);
    if (world_rank == 2) receive();
    MPI_Barrier(others);  // site: without the bystander
}

static void forgotten_collective(void) {
    MPI_Request request;
    MPI_Iallreduce(data[0], data[1], 1, MPI_INT, MPI_SUM, WORLD, &request);  // site: forgotten collective
    MPI_Barrier(WORLD);
    if (world_rank != last_rank()) MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
}

static void forgotten_start(void) {
    MPI_Request request;
    PERSISTENT(Barrier)(WORLD, MPI_INFO_NULL, &request);  // site: planned
    MPI_Start(&request);                                  // site: forgotten start
    if (world_rank != last_rank()) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    MPI_Barrier(WORLD);
}

static void forgotten_message(void) {
    MPI_Request request;
    if (world_rank == last_rank()) MPI_Isend(data, 1, MPI_INT, 0, 0, WORLD, &request);  // site: forgotten message
    if (world_rank == 0) MPI_Recv(data, 1, MPI_INT, last_rank(), 0, WORLD, MPI_STATUS_IGNORE);
}

static void do_nothing(void* from, void* to, int* count, MPI_Datatype* type) {
    (void)from, (void)to, (void)count, (void)type;
}

static void leaks(void) {
    MPI_Group world;
    MPI_Comm_group(WORLD, &world);
    for (int i = 0; i < 5; ++i) {
        MPI_Comm comm;
        MPI_Group group;
        MPI_Datatype type;
        MPI_Op op;
        MPI_Comm_dup(WORLD, &comm);                     // site: leaked-communicator
        MPI_Group_incl(world, 1, &world_rank, &group);  // site: leaked-group
        MPI_Type_contiguous(2, MPI_INT, &type);         // site: leaked-datatype
        MPI_Op_create(do_nothing, 1, &op);              // site: leaked-operation
    }
    MPI_Group_free(&world);
}

static MPI_Datatype int_or_float(void) {
    return world_rank % 2 ? MPI_FLOAT : MPI_INT;
}

// Half of all pairs disagree, in every round.
static void repeated_mismatch(void) {
    const MPI_Datatype type = int_or_float();
    for (int round = 0; round < 20; ++round) {
        for (int peer = 0; peer < world_size; ++peer) data[0][peer] = round + world_rank;
        MPI_Alltoall(data[0], 1, type, data[1], 1, type, WORLD);  // site: repeated
        for (int peer = 0; peer < world_size; ++peer) require(data[1][peer] == round + peer, "the bytes sent");
    }
}

static void another_mismatch(void) {
    MPI_Bcast(data, 1, int_or_float(), 0, WORLD);  // site: another
}

// The world's last rank is rank 0 here.
static void mismatch_on_named_communicator(void) {
    MPI_Comm comm = reversed_world();
    MPI_Comm_set_name(comm, "columns");
    MPI_Bcast(data, 1, world_rank == last_rank() ? MPI_FLOAT : MPI_INT, 1, comm);  // site: named
    MPI_Comm_free(&comm);
}

static void swapped_order(void) {
    if (world_rank == last_rank()) MPI_Bcast(data, 1, MPI_INT, 0, WORLD);  // site: too early
    MPI_Allreduce(data[0], data[1], 1, MPI_INT, MPI_SUM, WORLD);           // site: in order
    if (world_rank != last_rank()) MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
}

static void exit_with_7(void) {
    MPI_Finalize();
    exit(7);
}

int main(int argc, char** argv) {
    return run_scenarios(argc, argv, MPI_THREAD_SINGLE,
                         (Scenario[]){{"receive", barrier_against_receive},
                                      {"wildcard", barrier_against_receive_from_anyone},
                                      {"send", barrier_against_send},
                                      {"long-send", barrier_against_send_much},
                                      {"probe", barrier_against_probe},
                                      {"swap", barrier_against_swap},
                                      {"wait-for-message", barrier_against_wait_for_message},
                                      {"crossed-communicators", crossed_communicators},
                                      {"wait-for-barrier", wait_against_receive},
                                      {"constructor", constructor_against_receive},
                                      {"finalize", finalize_against_receive},
                                      {"ring", ring_of_receives},
                                      {"triangle", triangle},
                                      {"busy-bystander", busy_bystander},
                                      {"forgotten-collective", forgotten_collective},
                                      {"forgotten-start", forgotten_start},
                                      {"forgotten-message", forgotten_message},
                                      {"leaks", leaks},
                                      {"repeated-mismatch", repeated_mismatch},
                                      {"another-mismatch", another_mismatch},
                                      {"named-communicator", mismatch_on_named_communicator},
                                      {"swapped-order", swapped_order},
                                      {"exit-with-7", exit_with_7},
                                      {0}});
}
