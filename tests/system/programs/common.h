// What the test programs share. Above all the exchange, whose matrix harness/expected.py knows by formula.
#pragma once

#include <mpi.h>
#include <stddef.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { max_ranks = 160 };

extern int world_rank;
extern int world_size;

/// For programs that initialise MPI in their own way. Takes over the group.
void adopt_world(MPI_Group group);
void start_mpi(int thread_level);

typedef struct {
    const char* name;
    void (*run)(void);
} Scenario;

/// Runs the scenario that the first argument names, between MPI_Init and MPI_Finalize. The list ends with `{0}`.
int run_scenario(int argc, char** argv, const Scenario* scenarios);

/// Ends the process with a failure unless the condition holds.
void require(int condition, const char* what);
void sleep_ms(int milliseconds);

/// The machine's true time, which neither a time namespace nor a preloaded library changes.
long long true_time_ns(void);
/// Prints when this rank began the exchange with this salt, and that it is over now.
void print_interval(int salt, long long start_ns);

/// The items that one world rank sends to another. Not symmetric, zero for some pairs, and different for each salt.
int block_length(int sender, int receiver, int salt);

/// The world rank of one of the communicator's peers, or -1 if it belongs to another job.
int world_rank_of(MPI_Comm comm, int peer);

/// The arguments of an Alltoallv of `block_length` ints.
typedef struct {
    MPI_Comm comm;
    int peer_count;
    int peers[max_ranks];
    int send_counts[max_ranks];
    int send_offsets[max_ranks];
    int receive_counts[max_ranks];
    int receive_offsets[max_ranks];
    int* sent;
    int* received;
} Exchange;

#define EXCHANGE_ARGUMENTS(e)                                                                                          \
    (e)->sent, (e)->send_counts, (e)->send_offsets, MPI_INT, (e)->received, (e)->receive_counts, (e)->receive_offsets, \
        MPI_INT, (e)->comm

Exchange* prepare_exchange(MPI_Comm comm, int salt);
/// Checks the data that arrived and frees the exchange.
void finish_exchange(Exchange* exchange);
/// One checked MPI_Alltoallv.
void exchange_on(MPI_Comm comm, int salt);

/// All ranks, in falling order.
MPI_Comm reversed_world(void);
/// An intercommunicator between rank 1 and all others, who are in falling order.
MPI_Comm rank_one_and_the_rest(void);
