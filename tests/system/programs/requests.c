// The ways to start and to complete non-blocking and persistent collectives.

#include "common.h"
#include "forms.h"

enum { overlap_ms = 15, batch = 3, position = 1, many = 100 };

// Each of these completes `requests[position]`; the others are null.
typedef void Completion(MPI_Request* requests);

static void by_wait(MPI_Request* requests) {
    MPI_Wait(&requests[position], MPI_STATUS_IGNORE);
}

static void by_waitall(MPI_Request* requests) {
    MPI_Status statuses[batch];
    MPI_Waitall(batch, requests, statuses);
}

static void by_waitany(MPI_Request* requests) {
    int index = 0;
    MPI_Waitany(batch, requests, &index, MPI_STATUS_IGNORE);
    require(index == position, "the index of the collective");
}

static void until_some(int (*complete_some)(int, MPI_Request*, int*, int*, MPI_Status*), MPI_Request* requests) {
    int count = 0;
    int indices[batch];
    while (count == 0) complete_some(batch, requests, &count, indices, MPI_STATUSES_IGNORE);
    require(count == 1 && indices[0] == position, "the index of the collective");
}

static void by_waitsome(MPI_Request* requests) {
    until_some(MPI_Waitsome, requests);
}

static void by_test(MPI_Request* requests) {
    for (int done = 0; !done;) MPI_Test(&requests[position], &done, MPI_STATUS_IGNORE);
}

static void by_testall(MPI_Request* requests) {
    MPI_Status statuses[batch];
    for (int done = 0; !done;) MPI_Testall(batch, requests, &done, statuses);
}

static void by_testany(MPI_Request* requests) {
    int index = 0;
    for (int done = 0; !done;) MPI_Testany(batch, requests, &index, &done, MPI_STATUS_IGNORE);
    require(index == position, "the index of the collective");
}

static void by_testsome(MPI_Request* requests) {
    until_some(MPI_Testsome, requests);
}

static void by_get_status(MPI_Request* requests) {
    for (int done = 0; !done;) MPI_Request_get_status(requests[position], &done, MPI_STATUS_IGNORE);
}

// Rank 0 starts late, so that the others' first tests fail.
static void complete_one(Completion* complete, Form form, int salt) {
    Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, salt);
    MPI_Request requests[batch] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Request* request = &requests[position];
    if (form == persistent) PERSISTENT(Alltoallv)(EXCHANGE_ARGUMENTS(exchange), MPI_INFO_NULL, request);
    if (world_rank == 0) sleep_ms(3 * overlap_ms);

    const long long start_ns = true_time_ns();
    if (form == persistent) {
        MPI_Start(request);
    } else {
        MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchange), request);
    }
    sleep_ms(overlap_ms);
    complete(requests);
    print_interval(salt, start_ns);

    // A second completion must neither count the call again nor lengthen it.
    sleep_ms(overlap_ms);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    if (form == persistent) MPI_Request_free(request);
    finish_exchange(exchange);
}

static void completions(void) {
    Completion* const ways[] = {by_wait,    by_waitall, by_waitany,  by_waitsome,  by_test,
                                by_testall, by_testany, by_testsome, by_get_status};
    for (int i = 0; i < LENGTH(ways); ++i) {
        complete_one(ways[i], nonblocking, 1 + i);
#ifdef MPICH_NUMVERSION
        // MPICH 4.0 and 4.2 themselves fail in MPI_Testall of a persistent collective.
        complete_one(ways[i] == by_testall ? by_test : ways[i], persistent, 101 + i);
#else
        complete_one(ways[i], persistent, 101 + i);
#endif
    }
}

// The last request is never started.
static void start_orders(void) {
    Exchange* exchanges[batch + 1];
    MPI_Request requests[batch + 1];
    for (int i = 0; i <= batch; ++i) {
        exchanges[i] = prepare_exchange(MPI_COMM_WORLD, 1 + i);
        PERSISTENT(Alltoallv)(EXCHANGE_ARGUMENTS(exchanges[i]), MPI_INFO_NULL, &requests[i]);
    }
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < batch; ++i) MPI_Start(&requests[(i + world_rank + round) % batch]);
        by_waitall(requests);
        exchange_on(MPI_COMM_WORLD, 9);
    }
    MPI_Request rotated[batch];
    for (int i = 0; i < batch; ++i) rotated[i] = requests[(i + world_rank) % batch];
    MPI_Startall(batch, rotated);
    by_waitall(rotated);
    for (int i = 0; i <= batch; ++i) MPI_Request_free(&requests[i]);
    for (int i = 0; i < batch; ++i) finish_exchange(exchanges[i]);
}

// Completed in different orders, after a blocking call has overtaken them.
static void many_pending(void) {
    Exchange* exchanges[many];
    MPI_Request requests[many];
    for (int i = 0; i < many; ++i) {
        exchanges[i] = prepare_exchange(MPI_COMM_WORLD, 1 + i);
        MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchanges[i]), &requests[i]);
    }
    exchange_on(MPI_COMM_WORLD, 1);
    for (int i = 0; i < many; ++i) {
        const int next = world_rank % 2 ? many - 1 - i : i;
        MPI_Wait(&requests[next], MPI_STATUS_IGNORE);
        finish_exchange(exchanges[next]);
    }
}

// Each long call begins within microseconds of a short one.
static void short_then_long(void) {
    for (int salt = 1; salt <= 10; ++salt) {
        Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, salt);
        MPI_Request request;
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchange), &request);
        sleep_ms(overlap_ms);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        finish_exchange(exchange);
    }
}

// A library may give one shared handle to all requests that are complete from the start.
static void complete_at_once(void) {
    MPI_Request requests[batch];
    for (int i = 0; i < batch; ++i) MPI_Ibarrier(MPI_COMM_SELF, &requests[i]);
    by_waitall(requests);
    int nothing[2];
    for (int i = 0; i < batch; ++i) {
        MPI_Ialltoall(&nothing[0], 0, MPI_INT, &nothing[1], 0, MPI_INT, MPI_COMM_WORLD, &requests[i]);
    }
    by_waitall(requests);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv,
                        (Scenario[]){{"completions", completions},
                                     {"start-orders", start_orders},
                                     {"many-pending", many_pending},
                                     {"short-then-long", short_then_long},
                                     {"complete-at-once", complete_at_once},
                                     {0}});
}
