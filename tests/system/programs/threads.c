// Usage: threads CALLS. Four threads exchange at once, each on its own communicator and with its own salt.

#include <pthread.h>
#include <stdlib.h>

#include "common.h"

enum { thread_count = 4 };

typedef struct {
    pthread_t thread;
    MPI_Comm comm;
    int salt;
    Exchange* last;
    MPI_Request request;
} Worker;

static int calls;

static void* work(void* argument) {
    Worker* worker = argument;
    int own = 0;
    int other = 0;
    for (int call = 0; call < calls; ++call) {
        exchange_on(worker->comm, worker->salt);
        MPI_Sendrecv(&own, 1, MPI_INT, (world_rank + 1) % world_size, 0, &other, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                     worker->comm, MPI_STATUS_IGNORE);
    }
    // The main thread completes this one, after the thread that started it has ended.
    worker->last = prepare_exchange(worker->comm, worker->salt);
    MPI_Ialltoallv(EXCHANGE_ARGUMENTS(worker->last), &worker->request);
    return NULL;
}

int main(int argc, char** argv) {
    require(argc == 2, "the number of calls");
    calls = atoi(argv[1]);
    start_mpi(MPI_THREAD_MULTIPLE);
    Worker workers[thread_count];
    for (int i = 0; i < thread_count; ++i) {
        workers[i].salt = 1 + i;
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].comm);
    }
    for (int i = 0; i < thread_count; ++i) pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    for (int i = 0; i < thread_count; ++i) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < thread_count; ++i) {
        MPI_Wait(&workers[i].request, MPI_STATUS_IGNORE);
        finish_exchange(workers[i].last);
    }
    return MPI_Finalize();
}
