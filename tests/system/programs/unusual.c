// Legal things that few programs do, and that a tool can easily get wrong.

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common.h"

enum { rounds = 100 };

static jmp_buf recovery;

static void jump_back(MPI_Comm* comm, int* code, ...) {
    (void)comm, (void)code;
    longjmp(recovery, 1);
}

/// Rank 1 makes wrong calls that never return, among right ones.
static void jump(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(jump_back, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    static int value;
    static MPI_Request request;
    exchange_on(MPI_COMM_WORLD, 1);
    if (world_rank == 1 && setjmp(recovery) == 0) MPI_Bcast(&value, 1, MPI_INT, 99, MPI_COMM_WORLD);
    exchange_on(MPI_COMM_WORLD, 2);
    if (world_rank == 1 && setjmp(recovery) == 0) MPI_Ibcast(&value, 1, MPI_INT, 99, MPI_COMM_WORLD, &request);
    exchange_on(MPI_COMM_WORLD, 3);
    if (world_rank == 1 && setjmp(recovery) == 0) MPI_Bcast(&value, 1, MPI_INT, 99, MPI_COMM_WORLD);
}

static void fail_on_signal(int number) {
    _exit(number);
}

static void no_children(void) {
    signal(SIGCHLD, fail_on_signal);
    exchange_on(MPI_COMM_WORLD, 1);
}

static MPI_Comm parents[2];

static void* make_communicators(void* argument) {
    const MPI_Comm* parent = argument;
    MPI_Group everyone;
    MPI_Comm_group(*parent, &everyone);
    for (int round = 0; round < rounds; ++round) {
        MPI_Comm child;
        MPI_Comm_create_group(*parent, everyone, 0, &child);
        exchange_on(child, 1 + (int)(parent - parents));
        MPI_Comm_free(&child);
    }
    MPI_Group_free(&everyone);
    return NULL;
}

/// Two threads use one group and one tag, each on a parent of its own.
static void twin_groups(void) {
    pthread_t threads[LENGTH(parents)];
    for (int i = 0; i < LENGTH(parents); ++i) MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
    for (int i = 0; i < LENGTH(parents); ++i) pthread_create(&threads[i], NULL, make_communicators, &parents[i]);
    for (int i = 0; i < LENGTH(parents); ++i) pthread_join(threads[i], NULL);
}

static void moved_away(void) {
    void (*meet)(void) = (void (*)(void))dlsym(dlopen("./libmeeting.so", RTLD_NOW), "meet");
    require(meet != NULL && chdir("/") == 0, "the library and another folder");
    meet();
}

static void named_region(void) {
    MPI_Pcontrol(1, "solver");
}

int main(int argc, char** argv) {
    if (argc > 1 && strcmp(argv[1], "twin-groups") == 0) {
        start_mpi(MPI_THREAD_MULTIPLE);
        twin_groups();
        return MPI_Finalize();
    }
    return run_scenario(argc, argv,
                        (Scenario[]){{"jump", jump},
                                     {"no-children", no_children},
                                     {"moved-away", moved_away},
                                     {"named-region", named_region},
                                     {0}});
}
