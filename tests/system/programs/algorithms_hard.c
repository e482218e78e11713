// What is hard on an algorithm that stands in for the library's. Each argument names a scenario, after which every
// rank prints how many of its calls reached the library. Must be linked with witness.c.

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common.h"
#include "witness.h"

static MPI_Comm duplicate(void) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    return comm;
}

static void fill(int* out, int length, int salt) {
    for (int index = 0; index < world_size * length; ++index) out[index] = index * 31 + world_rank + salt;
}

static void verify(const int* in, int length, int salt) {
    for (int index = 0; index < world_size * length; ++index) {
        require(in[index] == (world_rank * length + index % length) * 31 + index / length + salt, "what was sent");
    }
}

static void in_place(MPI_Comm comm, int* buffer, int length, int salt) {
    fill(buffer, length, salt);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, buffer, length, MPI_INT, comm);
    verify(buffer, length, salt);
}

/// Rank 1 comes only when it has a long message, which rank 0 has to push from within the all-to-all.
static void pending(void) {
    enum { length = 1 << 19 };
    static int data[2 * length];
    MPI_Datatype spaced;
    MPI_Type_vector(length, 1, 2, MPI_INT, &spaced);
    MPI_Type_commit(&spaced);
    exchange_on(MPI_COMM_WORLD, 1);
    MPI_Request sending = MPI_REQUEST_NULL;
    if (world_rank == 0) MPI_Issend(data, 1, spaced, 1, 0, MPI_COMM_WORLD, &sending);
    if (world_rank == 1) MPI_Recv(data, 1, spaced, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Request wildcard;
    int received = 0;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);
    exchange_on(MPI_COMM_WORLD, 1);
    MPI_Send(&(int){77}, 1, MPI_INT, world_rank, 5, MPI_COMM_WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    MPI_Wait(&sending, MPI_STATUS_IGNORE);
    require(received == 77, "its own message");
    MPI_Type_free(&spaced);
}

static void* exchange_often(void* comm) {
    int buffer[max_ranks * 40];
    for (int round = 0; round < 40; ++round) {
        exchange_on(*(MPI_Comm*)comm, round);
        in_place(*(MPI_Comm*)comm, buffer, round + 1, round);
    }
    MPI_Comm_free(comm);
    require(witnessed().messages > 0 || witnessed().all_to_alls == 0, "its calls to be served");
    return NULL;
}

static void threads(void) {
    MPI_Comm comms[3];
    pthread_t workers[LENGTH(comms)];
    for (int index = 0; index < LENGTH(comms); ++index) comms[index] = duplicate();
    for (int index = 0; index < LENGTH(comms); ++index)
        pthread_create(&workers[index], NULL, exchange_often, &comms[index]);
    for (int index = 0; index < LENGTH(comms); ++index) pthread_join(workers[index], NULL);
}

static void intercommunicator(void) {
    exchange_on(rank_one_and_the_rest(), 1);
}

static void device(void) {
    int out[max_ranks * 4];
    int* const in = world_rank == 1 ? device_memory() : malloc(sizeof out);
    fill(out, 4, 0);
    MPI_Alltoall(out, 4, MPI_INT, in, 4, MPI_INT, MPI_COMM_WORLD);
    open_device_memory(1);
    verify(in, 4, 0);
    if (world_rank != 1) free(in);
    in_place(MPI_COMM_WORLD, out, 4, 1);
}

static long number_in(const char* path, const char* label) {
    FILE* file = fopen(path, "r");
    long sum = 0;
    for (char line[512]; fgets(line, sizeof line, file);) {
        const char* found = strstr(line, label);
        if (found) sum += found == line ? atol(line + strlen(label)) : 1;
    }
    fclose(file);
    return sum;
}

static int descriptors(void) {
    DIR* folder = opendir("/proc/self/fd");
    int count = 0;
    while (readdir(folder)) ++count;
    closedir(folder);
    return count;
}

/// On a new communicator, with rank 1 held to a limit.
static void with_limit(int resource, rlim_t value, int length) {
    int* const buffer = malloc(sizeof(int) * (size_t)(world_size * length));
    MPI_Comm comm = duplicate();
    struct rlimit usual;
    getrlimit(resource, &usual);
    if (resource == RLIMIT_AS) value += (rlim_t)number_in("/proc/self/status", "VmSize:") * 1024;
    if (world_rank == 1) setrlimit(resource, &(struct rlimit){value, usual.rlim_max});
    in_place(comm, buffer, length, 2);
    setrlimit(resource, &usual);
    in_place(comm, buffer, 1, 3);
    MPI_Comm_free(&comm);
    free(buffer);
}

static void no_memory(void) {
    with_limit(RLIMIT_AS, 7 << 20, 1 << 20);  // Room for the one block that the library takes.
}

static void no_files(void) {
    with_limit(RLIMIT_NOFILE, 0, 1);
    with_limit(RLIMIT_FSIZE, 0, 1);
}

/// Nearly as many as MPICH allows, all at once.
static void many(void) {
    static MPI_Comm comms[2000];
    int buffer[max_ranks];
    in_place(MPI_COMM_WORLD, buffer, 1, 0);
    const int open_files = descriptors();
    const long mappings = number_in("/proc/self/maps", "memfd:a2ascope");
    for (int index = 0; index < LENGTH(comms); ++index) in_place(comms[index] = duplicate(), buffer, 1, index);
    require(descriptors() == open_files, "no descriptors to be kept");
    for (int index = 0; index < LENGTH(comms); ++index) MPI_Comm_free(&comms[index]);
    require(number_in("/proc/self/maps", "memfd:a2ascope") == mappings, "memory to go with its communicator");
}

/// Each communicator would take 24 MiB or more.
static void greedy(void) {
    enum { length = 1 << 21 };
    int* const buffer = malloc(sizeof(int) * (size_t)world_size * length);
    MPI_Comm comms[3];
    for (int index = 0; index < LENGTH(comms); ++index) in_place(comms[index] = duplicate(), buffer, length, index);
    for (int index = 0; index < LENGTH(comms); ++index) MPI_Comm_free(&comms[index]);
    in_place(comms[0] = duplicate(), buffer, length, 9);
    MPI_Comm_free(&comms[0]);
    free(buffer);
}

static void short_lived(void) {
    MPI_Comm comm = duplicate();
    const long before = witnessed().reductions;
    exchange_on(comm, 1);
    require(witnessed().reductions == before, "no set-up");
    MPI_Comm_free(&comm);
}

/// Some calls have a large block from rank 0 to rank 1 and nothing else, so those two can run ahead of the others.
static void run_ahead(void) {
    enum { large = 1 << 16 };
    static int out[large];
    static int in[large];
    const int offsets[max_ranks] = {0};
    int send_counts[max_ranks] = {0};
    int receive_counts[max_ranks] = {0};
    send_counts[1] = world_rank == 0 ? large : 0;
    receive_counts[0] = world_rank == 1 ? large : 0;
    int* const buffer = malloc(sizeof(int) * (size_t)world_size * large);
    for (int round = 0; round < 10; ++round) {
        if (world_rank == round % world_size) usleep(2000);
        out[large - 1] = round + 1;
        for (int call = 0; call < 3; ++call)
            MPI_Alltoallv(out, send_counts, offsets, MPI_INT, in, receive_counts, offsets, MPI_INT, MPI_COMM_WORLD);
        require(in[large - 1] == (world_rank == 1 ? round + 1 : 0), "the large block");
        exchange_on(MPI_COMM_WORLD, round + 1);
        in_place(MPI_COMM_WORLD, buffer, large, round);
        in_place(MPI_COMM_WORLD, buffer, 2, round);
    }
    free(buffer);
}

static void print_class(const char* mistake, int error) {
    MPI_Error_class(error, &error);
    printf("%s on rank %d: %d\n", mistake, world_rank, error);
}

static void mistakes(void) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm comm = duplicate();
    int out[2 * max_ranks] = {0};
    int in[2 * max_ranks];
    int counts[max_ranks];
    int offsets[max_ranks];
    for (int peer = 0; peer < world_size; ++peer) counts[peer] = 1, offsets[peer] = 2 * peer;
    MPI_Datatype uncommitted;
    MPI_Type_contiguous(1, MPI_INT, &uncommitted);
    print_class("negative", MPI_Alltoall(out, -1, MPI_INT, in, -1, MPI_INT, comm));
    print_class("null type", MPI_Alltoall(out, 1, MPI_DATATYPE_NULL, in, 1, MPI_INT, comm));
    print_class("uncommitted", MPI_Alltoallv(out, counts, offsets, MPI_INT, in, counts, offsets, uncommitted, comm));
    print_class("wrong place", MPI_Alltoall(out, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, comm));
    MPI_Type_free(&uncommitted);
    exchange_on(comm, 1);

    int too_many[max_ranks];
    memcpy(too_many, counts, sizeof(int) * (size_t)world_size);
    if (world_rank == 0) too_many[1] = 2;
    memset(in, 0xff, sizeof in);
    const int error = MPI_Alltoallv(out, too_many, offsets, MPI_INT, in, counts, offsets, MPI_INT, comm);
    printf("truncation on rank %d: %s\n", world_rank, error == MPI_SUCCESS ? "no error" : "an error");
    require(in[1] == -1, "nothing past the block");
}

static void wait_for_the_end(void) {
    exchange_on(MPI_COMM_WORLD, 1);
    require(number_in("/proc/self/maps", "memfd:a2ascope") > 0, "shared memory");
    if (world_rank == 0) fclose(fopen("ready", "w"));
    pause();
}

int main(int argc, char** argv) {
    static const Scenario scenarios[] = {
        {"pending", pending},   {"threads", threads},       {"intercommunicator", intercommunicator},
        {"device", device},     {"no-memory", no_memory},   {"no-files", no_files},
        {"many", many},         {"greedy", greedy},         {"short-lived", short_lived},
        {"mistakes", mistakes}, {"wait", wait_for_the_end}, {"run-ahead", run_ahead}};
    start_mpi(MPI_THREAD_MULTIPLE);
    for (int word = 1; word < argc; ++word) {
        const long before = witnessed().all_to_alls;
        for (int index = 0; index < LENGTH(scenarios); ++index) {
            if (strcmp(scenarios[index].name, argv[word]) == 0) scenarios[index].run();
        }
        printf("%s %ld\n", argv[word], witnessed().all_to_alls - before);
    }
    return MPI_Finalize();
}
