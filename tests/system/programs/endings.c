// After five exchanges rank 1 ends the job in the way named, while the others wait in a barrier.

#include <signal.h>
#include <stdlib.h>

#include "common.h"

static void exchange_then_strand_the_others(void) {
    for (int salt = 1; salt <= 5; ++salt) exchange_on(MPI_COMM_WORLD, salt);
    if (world_rank != 1) MPI_Barrier(MPI_COMM_WORLD);
    sleep_ms(world_rank == 1 ? 300 : 60000);
}

static void by_abort(void) {
    exchange_then_strand_the_others();
    MPI_Abort(MPI_COMM_WORLD, 7);
}

static void by_crash(void) {
    exchange_then_strand_the_others();
    static volatile int* volatile nowhere;
    *nowhere = 1;
}

static void by_sigterm(void) {
    exchange_then_strand_the_others();
    raise(SIGTERM);
}

static void by_sigkill(void) {
    exchange_then_strand_the_others();
    raise(SIGKILL);
}

static void by_exit(void) {
    exchange_then_strand_the_others();
    exit(3);
}

static void by_failure_after_finalize(void) {
    exchange_on(MPI_COMM_WORLD, 1);
    MPI_Finalize();
    exit(5);
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv,
                        (Scenario[]){{"abort", by_abort},
                                     {"crash", by_crash},
                                     {"sigterm", by_sigterm},
                                     {"sigkill", by_sigkill},
                                     {"exit", by_exit},
                                     {"failure-after-finalize", by_failure_after_finalize},
                                     {0}});
}
