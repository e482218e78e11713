#include "common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int world_rank;
int world_size;
static MPI_Group world_group;

void adopt_world(MPI_Group group) {
    world_group = group;
    MPI_Group_rank(group, &world_rank);
    MPI_Group_size(group, &world_size);
    require(world_size <= max_ranks, "fewer ranks");
    // Whole lines, so that the ranks' output does not interleave.
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line);
}

void start_mpi(int thread_level) {
    if (thread_level == MPI_THREAD_SINGLE) {
        MPI_Init(NULL, NULL);
    } else {
        int provided = 0;
        MPI_Init_thread(NULL, NULL, thread_level, &provided);
        require(provided >= thread_level, "support for threads");
    }
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    adopt_world(group);
}

int run_scenario(int argc, char** argv, const Scenario* scenarios) {
    require(argc == 2, "the name of a scenario");
    while (scenarios->name && strcmp(scenarios->name, argv[1]) != 0) ++scenarios;
    require(scenarios->name != NULL, "a known scenario");
    start_mpi(MPI_THREAD_SINGLE);
    scenarios->run();
    return MPI_Finalize();
}

void require(int condition, const char* what) {
    if (condition) return;
    fprintf(stderr, "rank %d expected %s\n", world_rank, what);
    _exit(99);
}

void sleep_ms(int milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0) continue;
}

long long true_time_ns(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void print_interval(int salt, long long start_ns) {
    printf("interval %d %d %lld %lld\n", salt, world_rank, start_ns, true_time_ns());
}

int block_length(int sender, int receiver, int salt) {
    return (sender + 2 * receiver) % 5 == 4 ? 0 : salt + 3 * sender + receiver;
}

static MPI_Group peer_group(MPI_Comm comm) {
    int is_inter = 0;
    MPI_Comm_test_inter(comm, &is_inter);
    MPI_Group group;
    (is_inter ? MPI_Comm_remote_group : MPI_Comm_group)(comm, &group);
    return group;
}

int world_rank_of(MPI_Comm comm, int peer) {
    MPI_Group group = peer_group(comm);
    int rank = 0;
    MPI_Group_translate_ranks(group, 1, &peer, world_group, &rank);
    MPI_Group_free(&group);
    return rank == MPI_UNDEFINED ? -1 : rank;
}

static int payload(int sender, int receiver, int index) {
    return (sender * max_ranks + receiver) * 1000 + index;
}

Exchange* prepare_exchange(MPI_Comm comm, int salt) {
    Exchange* exchange = calloc(1, sizeof(Exchange));
    exchange->comm = comm;
    MPI_Group group = peer_group(comm);
    MPI_Group_size(group, &exchange->peer_count);
    MPI_Group_free(&group);

    int send_total = 0;
    int receive_total = 0;
    for (int peer = 0; peer < exchange->peer_count; ++peer) {
        exchange->peers[peer] = world_rank_of(comm, peer);
        exchange->send_offsets[peer] = send_total;
        exchange->receive_offsets[peer] = receive_total;
        send_total += exchange->send_counts[peer] = block_length(world_rank, exchange->peers[peer], salt);
        receive_total += exchange->receive_counts[peer] = block_length(exchange->peers[peer], world_rank, salt);
    }
    exchange->sent = calloc((size_t)send_total + 1, sizeof(int));
    exchange->received = calloc((size_t)receive_total + 1, sizeof(int));
    for (int peer = 0; peer < exchange->peer_count; ++peer) {
        int* block = exchange->sent + exchange->send_offsets[peer];
        for (int i = 0; i < exchange->send_counts[peer]; ++i) block[i] = payload(world_rank, exchange->peers[peer], i);
    }
    return exchange;
}

void finish_exchange(Exchange* exchange) {
    for (int peer = 0; peer < exchange->peer_count; ++peer) {
        const int* block = exchange->received + exchange->receive_offsets[peer];
        for (int i = 0; i < exchange->receive_counts[peer]; ++i) {
            require(block[i] == payload(exchange->peers[peer], world_rank, i), "the data that was sent");
        }
    }
    free(exchange->sent);
    free(exchange->received);
    free(exchange);
}

void exchange_on(MPI_Comm comm, int salt) {
    Exchange* exchange = prepare_exchange(comm, salt);
    MPI_Alltoallv(EXCHANGE_ARGUMENTS(exchange));
    finish_exchange(exchange);
}

MPI_Comm reversed_world(void) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &comm);
    return comm;
}

MPI_Comm rank_one_and_the_rest(void) {
    MPI_Comm side;
    MPI_Comm both;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank == 1, -world_rank, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, world_rank == 1 ? world_size - 1 : 1, 77, &both);
    MPI_Comm_free(&side);
    return both;
}
