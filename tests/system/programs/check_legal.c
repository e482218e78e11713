// Legal programs that a checker may take for wrong ones, or make hang. For 2 ranks or more.

#include <pthread.h>
#include <unistd.h>

#include "check_main.h"
#include "common.h"
#include "forms.h"

enum { delay_ms = 250, large_ints = 1 << 19, thread_count = 3 };

static int is_last(void) {
    return world_rank == world_size - 1;
}

static MPI_Comm copy_of_world(void) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    return comm;
}

static void send_token(int to) {
    MPI_Ssend(NULL, 0, MPI_INT, to, 0, MPI_COMM_WORLD);
}

static void receive_token(int from) {
    MPI_Recv(NULL, 0, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// One rank gets to the collective only after a long message, which the other must move from inside the collective.
static void progress(void) {
    static int data[large_ints];
    for (int receiver_waits = 0; receiver_waits < 2; ++receiver_waits) {
        MPI_Request request = MPI_REQUEST_NULL;
        data[large_ints - 1] = world_rank;
        if (world_rank == 0 && receiver_waits) MPI_Irecv(data, large_ints, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        if (world_rank == 1 && receiver_waits) MPI_Ssend(data, large_ints, MPI_INT, 0, 0, MPI_COMM_WORLD);
        if (world_rank == 1 && !receiver_waits) MPI_Isend(data, large_ints, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        if (world_rank == 0 && !receiver_waits)
            MPI_Recv(data, large_ints, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        exchange_on(MPI_COMM_WORLD, 1);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        require(world_rank != 0 || data[large_ints - 1] == 1, "the long message");
    }
}

// Rank 0 is in a receive, and must move the collective from there. The others start only after it has.
static void start_does_not_block(void) {
    Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, 2);
    MPI_Request request;
    if (world_rank > 0) receive_token(world_rank - 1);
    MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchange), &request);
    if (!is_last()) send_token(world_rank + 1);
    if (world_rank == 0) receive_token(world_size - 1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (is_last()) send_token(0);
    finish_exchange(exchange);
}

static void test_does_not_block(void) {
    MPI_Request request;
    if (world_rank == 1) receive_token(0);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    if (world_rank == 0) {
        int done = 0;
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        require(!done, "a barrier to wait for rank 1");
        send_token(1);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void order_counts_per_communicator(void) {
    MPI_Comm comms[] = {copy_of_world(), copy_of_world()};
    MPI_Request requests[2];
    int sum = 1;
    double value = world_rank;
    for (int turn = 0; turn < 2; ++turn) {
        if (turn == world_rank % 2) {
            MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comms[0], &requests[0]);
        } else {
            MPI_Ibcast(&value, 1, MPI_DOUBLE, 1, comms[1], &requests[1]);
        }
        if (turn == (world_rank == 0)) MPI_Barrier(MPI_COMM_WORLD);
    }
    for (int i = 0; i < 2; ++i) MPI_Wait(&requests[(i + world_rank) % 2], MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; ++i) MPI_Comm_free(&comms[i]);
    require(sum == world_size && value == 1, "both results");
}

static void persistent_order(void) {
    MPI_Request requests[2];
    int sum = 1;
    double value = world_rank;
    PERSISTENT(Allreduce)(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    PERSISTENT(Bcast)(&value, 1, MPI_DOUBLE, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    for (int i = 0; i < 2; ++i) MPI_Start(&requests[(i + world_rank) % 2]);
    for (int i = 0; i < 2; ++i) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; ++i) MPI_Request_free(&requests[i]);
    require(sum == world_size && value == 1, "both results");
}

// Rank 0 is far ahead of the others.
static void many_in_flight(void) {
    static MPI_Request requests[300];
    static int values[LENGTH(requests)];
    if (world_rank == 1) receive_token(0);
    for (int i = 0; i < LENGTH(requests); ++i) {
        values[i] = i + world_rank;
        MPI_Ibcast(&values[i], 1, i % 2 ? MPI_INT : MPI_UNSIGNED, i % world_size, MPI_COMM_WORLD, &requests[i]);
    }
    if (world_rank == 0) send_token(1);
    for (int i = LENGTH(requests) - 1; i >= 0; --i) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        require(values[i] == i + i % world_size, "the root's value");
    }
}

// MPICH has 2048 context ids: enough for these, but not for a copy of each.
static void many_communicators(void) {
    static MPI_Comm comms[1100];
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < LENGTH(comms); ++i) MPI_Comm_dup(i % 8 ? MPI_COMM_SELF : MPI_COMM_WORLD, &comms[i]);
        for (int i = 0; i < LENGTH(comms); ++i) {
            int sum = 1;
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comms[i]);
            require(sum == (i % 8 ? 1 : world_size), "the communicator's size");
            MPI_Comm_free(&comms[i]);
        }
    }
}

// Only members take part in MPI_Comm_create_group, and a rank that gets no communicator has none to free.
static void some_ranks_only(void) {
    MPI_Group world;
    MPI_Group rest;
    MPI_Comm comms[] = {MPI_COMM_NULL, MPI_COMM_NULL, MPI_COMM_NULL, MPI_COMM_NULL};
    MPI_Request request;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_excl(world, 1, (int[]){0}, &rest);
    if (world_rank > 0) MPI_Comm_create_group(MPI_COMM_WORLD, rest, 0, &comms[0]);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank > 0 ? 0 : MPI_UNDEFINED, 0, &comms[1]);
    MPI_Comm_create(MPI_COMM_WORLD, world_rank > 0 ? rest : MPI_GROUP_EMPTY, &comms[2]);
    MPI_Comm_idup(MPI_COMM_WORLD, &comms[3], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < LENGTH(comms); ++i) {
        if (comms[i] == MPI_COMM_NULL) continue;
        exchange_on(comms[i], 3);
        MPI_Comm_free(&comms[i]);
    }
    MPI_Group_free(&rest);
    MPI_Group_free(&world);
}

static void reduce_each(const MPI_Op* ops, int op_count, const MPI_Datatype* types, int type_count) {
    for (int i = 0; i < op_count * type_count; ++i) {
        long double zeros[4] = {0};
        MPI_Allreduce(MPI_IN_PLACE, zeros, 1, types[i / op_count], ops[i % op_count], MPI_COMM_SELF);
    }
}

#define REDUCE_EACH(ops, types) reduce_each(ops, LENGTH(ops), types, LENGTH(types))

// The standard's table of predefined operations and the types that they take.
static void every_reduction(void) {
    MPI_Datatype chosen[3];
    MPI_Type_create_f90_integer(9, &chosen[0]);
    MPI_Type_create_f90_real(15, MPI_UNDEFINED, &chosen[1]);
    MPI_Type_create_f90_complex(6, MPI_UNDEFINED, &chosen[2]);
    const MPI_Op extremes[] = {MPI_MIN, MPI_MAX};
    const MPI_Op arithmetic[] = {MPI_SUM, MPI_PROD};
    const MPI_Op logical[] = {MPI_LAND, MPI_LOR, MPI_LXOR};
    const MPI_Op bitwise[] = {MPI_BAND, MPI_BOR, MPI_BXOR};
    const MPI_Op located[] = {MPI_MINLOC, MPI_MAXLOC};
    const MPI_Datatype c_integers[] = {MPI_INT,         MPI_LONG,          MPI_SHORT,     MPI_UNSIGNED_SHORT,
                                       MPI_UNSIGNED,    MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_UNSIGNED_LONG_LONG,
                                       MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR, MPI_INT8_T,    MPI_INT16_T,
                                       MPI_INT32_T,     MPI_INT64_T,       MPI_UINT8_T,   MPI_UINT16_T,
                                       MPI_UINT32_T,    MPI_UINT64_T};
    const MPI_Datatype other_integers[] = {MPI_INTEGER, MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8,
                                           MPI_AINT,    MPI_OFFSET,   MPI_COUNT,    chosen[0]};
    const MPI_Datatype reals[] = {MPI_FLOAT, MPI_DOUBLE, MPI_LONG_DOUBLE, MPI_REAL, MPI_DOUBLE_PRECISION,
                                  MPI_REAL4, MPI_REAL8,  chosen[1]};
    const MPI_Datatype complexes[] = {MPI_C_FLOAT_COMPLEX,   MPI_C_DOUBLE_COMPLEX,   MPI_C_LONG_DOUBLE_COMPLEX,
                                      MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX,
                                      MPI_DOUBLE_COMPLEX,    MPI_COMPLEX16,          chosen[2]};
    const MPI_Datatype truths[] = {MPI_LOGICAL, MPI_C_BOOL, MPI_CXX_BOOL};
    const MPI_Datatype bytes[] = {MPI_BYTE};
    const MPI_Datatype pairs[] = {MPI_FLOAT_INT, MPI_DOUBLE_INT,        MPI_LONG_INT,
                                  MPI_2INT,      MPI_SHORT_INT,         MPI_LONG_DOUBLE_INT,
                                  MPI_2REAL,     MPI_2DOUBLE_PRECISION, MPI_2INTEGER};
    REDUCE_EACH(extremes, c_integers);
    REDUCE_EACH(extremes, other_integers);
    REDUCE_EACH(extremes, reals);
    REDUCE_EACH(arithmetic, c_integers);
    REDUCE_EACH(arithmetic, other_integers);
    REDUCE_EACH(arithmetic, reals);
    REDUCE_EACH(arithmetic, complexes);
    REDUCE_EACH(logical, c_integers);
    REDUCE_EACH(logical, truths);
    REDUCE_EACH(bitwise, c_integers);
    REDUCE_EACH(bitwise, other_integers);
    REDUCE_EACH(bitwise, bytes);
    REDUCE_EACH(located, pairs);
}

static void broadcast_as(MPI_Datatype at_root, MPI_Datatype elsewhere) {
    long double data[4] = {0};
    MPI_Bcast(data, 1, world_rank == 0 ? at_root : elsewhere, 0, MPI_COMM_WORLD);
}

// A duplicate is committed if its original was, and a name changes nothing.
static void one_type_by_two_handles(void) {
    broadcast_as(MPI_LONG_LONG, MPI_LONG_LONG_INT);
    broadcast_as(MPI_C_COMPLEX, MPI_C_FLOAT_COMPLEX);
    MPI_Datatype pair;
    MPI_Datatype copy;
    MPI_Type_contiguous(2, MPI_INTEGER, &pair);
    MPI_Type_commit(&pair);
    MPI_Type_dup(pair, &copy);
    MPI_Type_free(&pair);
    MPI_Type_set_name(copy, "MPI_DOUBLE");
    broadcast_as(copy, MPI_2INTEGER);
    MPI_Type_free(&copy);
}

// Both libraries hand out the freed handle again here, and it is alive.
static void handles_from_queries(void) {
    MPI_Datatype inner;
    MPI_Datatype outer;
    MPI_Type_contiguous(2, MPI_INT, &inner);
    MPI_Type_contiguous(1, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_get_contents(outer, 1, 0, 1, (int[]){0}, (MPI_Aint[]){0}, &inner);
    MPI_Type_commit(&inner);
    broadcast_as(inner, MPI_2INT);
    MPI_Type_free(&inner);
    MPI_Type_free(&outer);
}

static void freed_send_request(void) {
    MPI_Request request;
    if (world_rank == 0) {
        MPI_Isend(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }
    if (world_rank == 1) receive_token(0);
    MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
}

static int use_and_free(MPI_Comm self, int key, void* comm, void* state) {
    (void)self, (void)key, (void)state;
    MPI_Barrier(*(MPI_Comm*)comm);
    return MPI_Comm_free(comm);
}

// How libraries clean up.
static void freed_during_finalize(void) {
    static MPI_Comm comm;
    comm = copy_of_world();
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, use_and_free, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &comm);
    MPI_Comm_free_keyval(&key);
}

// A wildcard receive must not catch the checker's messages.
static void wildcard_pending(void) {
    int value = -1;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    exchange_on(MPI_COMM_WORLD, 4);
    MPI_Send(&world_size, 1, MPI_INT, (world_rank + 1) % world_size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(value == world_size, "the application's message");
    MPI_Barrier(MPI_COMM_WORLD);
}

static void slow_rank(void) {
    while (is_last() && access("warned", F_OK) != 0) sleep_ms(5);
    MPI_Barrier(MPI_COMM_WORLD);  // site: slow barrier
}

// Rank 1 waits for rank 0, which waits for anyone. That is no cycle, since the last rank will send. For 3 ranks.
static void slow_sender(void) {
    if (world_rank == 0) receive_token(MPI_ANY_SOURCE);
    if (is_last()) {
        sleep_ms(delay_ms);
        send_token(0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

// Rank 0 waits for either of two messages, and only one of the senders waits for rank 0. For 3 ranks.
static void slow_alternative(void) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    int index = 0;
    for (int i = 0; i < 2 && world_rank == 0; ++i) MPI_Irecv(NULL, 0, MPI_INT, 1 + i, 0, MPI_COMM_WORLD, &requests[i]);
    if (world_rank == 2) {
        sleep_ms(delay_ms);
        send_token(0);
    }
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) send_token(0);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

static void slow_to_finalize(void) {
    if (is_last()) sleep_ms(delay_ms);
}

static void* exchange_often(void* comm) {
    for (int i = 0; i < 10; ++i) exchange_on(*(MPI_Comm*)comm, 1 + i);
    return NULL;
}

// Each rank starts its threads in another order.
static void threads(void) {
    MPI_Comm comms[thread_count];
    pthread_t workers[thread_count];
    for (int i = 0; i < thread_count; ++i) comms[i] = copy_of_world();
    for (int i = 0; i < thread_count; ++i) {
        pthread_create(&workers[i], NULL, exchange_often, &comms[(i + world_rank) % thread_count]);
    }
    for (int i = 0; i < thread_count; ++i) pthread_join(workers[i], NULL);
    for (int i = 0; i < thread_count; ++i) MPI_Comm_free(&comms[i]);
}

static void* send_late(void* unused) {
    sleep_ms(delay_ms);
    send_token(1);
    return unused;
}

// The main threads wait for each other, until a thread that has not yet called MPI frees them.
static void slow_thread(void) {
    pthread_t helper = 0;
    if (world_rank == 0) pthread_create(&helper, NULL, send_late, NULL);
    if (world_rank == 1) receive_token(0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) pthread_join(helper, NULL);
}

int main(int argc, char** argv) {
    const int has_threads = argc > 1 && strstr(argv[1], "thread") != NULL;
    return run_scenarios(argc, argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                         (Scenario[]){{"progress", progress},
                                      {"start-does-not-block", start_does_not_block},
                                      {"test-does-not-block", test_does_not_block},
                                      {"order-counts-per-communicator", order_counts_per_communicator},
                                      {"persistent-order", persistent_order},
                                      {"many-in-flight", many_in_flight},
                                      {"many-communicators", many_communicators},
                                      {"some-ranks-only", some_ranks_only},
                                      {"every-reduction", every_reduction},
                                      {"one-type-by-two-handles", one_type_by_two_handles},
                                      {"handles-from-queries", handles_from_queries},
                                      {"freed-send-request", freed_send_request},
                                      {"freed-during-finalize", freed_during_finalize},
                                      {"wildcard-pending", wildcard_pending},
                                      {"slow-rank", slow_rank},
                                      {"slow-sender", slow_sender},
                                      {"slow-alternative", slow_alternative},
                                      {"slow-to-finalize", slow_to_finalize},
                                      {"threads", threads},
                                      {"slow-thread", slow_thread},
                                      {0}});
}
