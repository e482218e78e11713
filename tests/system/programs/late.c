// One rank sleeps before each call. Every rank prints when it truly entered and left.

#include "common.h"

enum { delay_ms = 150 };

// Rank 1 is late in all but the third of six exchanges, where rank 0 is.
static void exchanges(void) {
    for (int salt = 1; salt <= 6; ++salt) {
        Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, 10 * salt);
        if (world_rank == (salt == 3 ? 0 : 1)) sleep_ms(delay_ms);
        const long long start_ns = true_time_ns();
        MPI_Alltoallv(EXCHANGE_ARGUMENTS(exchange));
        print_interval(10 * salt, start_ns);
        finish_exchange(exchange);
    }
}

// Rank 0 can be through all of these before rank 1 begins, unless something adds a barrier.
static void no_need_to_wait(void) {
    Exchange* exchange = prepare_exchange(MPI_COMM_WORLD, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) sleep_ms(4 * delay_ms);
    const long long start_ns = true_time_ns();
    int value = 0;
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Request request;
    MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchange), &request);
    print_interval(1, start_ns);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    finish_exchange(exchange);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv, (Scenario[]){{"exchanges", exchanges}, {"no-need-to-wait", no_need_to_wait}, {0}});
}
