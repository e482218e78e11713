// Exchanges on communicators of every origin. For 4 ranks.

#include "common.h"

static void exchange_and_free(MPI_Comm* comm, int salt) {
    if (*comm == MPI_COMM_NULL) return;
    exchange_on(*comm, salt);
    MPI_Comm_free(comm);
}

static MPI_Group group_of(int size, const int* ranks) {
    MPI_Group world;
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, size, ranks, &group);
    MPI_Group_free(&world);
    return group;
}

static void duplicates(void) {
    MPI_Comm reversed = reversed_world();
    MPI_Comm comm;
    MPI_Comm_dup(reversed, &comm);
    exchange_and_free(&comm, 1);
    MPI_Comm_dup_with_info(reversed, MPI_INFO_NULL, &comm);
    exchange_and_free(&comm, 2);

    // Two with the same members, which the ranks complete and first use in different orders.
    MPI_Comm twins[2];
    MPI_Request requests[2];
    Exchange* exchanges[2];
    for (int i = 0; i < 2; ++i) MPI_Comm_idup(reversed, &twins[i], &requests[i]);
    for (int i = 0; i < 2; ++i) MPI_Wait(&requests[(i + world_rank) % 2], MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; ++i) {
        const int twin = (i + world_rank) % 2;
        exchanges[twin] = prepare_exchange(twins[twin], 3 + twin);
        MPI_Ialltoallv(EXCHANGE_ARGUMENTS(exchanges[twin]), &requests[twin]);
    }
    for (int i = 0; i < 2; ++i) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        finish_exchange(exchanges[i]);
        MPI_Comm_free(&twins[i]);
    }
    MPI_Comm_free(&reversed);
}

static void subsets(void) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &comm);
    exchange_and_free(&comm, 1);
    MPI_Comm_split_type(MPI_COMM_WORLD, world_rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, -world_rank,
                        MPI_INFO_NULL, &comm);
    exchange_and_free(&comm, 2);

    MPI_Group group = group_of(3, (int[]){2, 0, 1});
    MPI_Comm_create(MPI_COMM_WORLD, group, &comm);
    exchange_and_free(&comm, 3);
    MPI_Group_free(&group);

    // Only the members call this one, so the ranks have made different numbers of communicators afterwards.
    group = group_of(2, (int[]){3, 1});
    for (int salt = 4; salt <= 5 && world_rank % 2 == 1; ++salt) {
        MPI_Comm_create_group(MPI_COMM_WORLD, group, 5, &comm);
        exchange_and_free(&comm, salt);
    }
    MPI_Group_free(&group);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    exchange_and_free(&comm, 6);
    exchange_on(MPI_COMM_SELF, 7);
}

static void topologies(void) {
    MPI_Comm reversed = reversed_world();
    MPI_Comm grid;
    MPI_Comm comm;
    MPI_Cart_create(reversed, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &comm);
    exchange_and_free(&grid, 1);
    exchange_and_free(&comm, 2);
    MPI_Graph_create(reversed, 3, (int[]){1, 3, 4}, (int[]){1, 0, 2, 1}, 0, &comm);
    exchange_and_free(&comm, 3);
    const int one = 1;
    MPI_Dist_graph_create(reversed, 1, &world_rank, &one, (int[]){(world_rank + 1) % 4}, &one, MPI_INFO_NULL, 1, &comm);
    exchange_and_free(&comm, 4);
    MPI_Comm_free(&reversed);
}

static void intercommunicators(void) {
    MPI_Comm both = rank_one_and_the_rest();
    exchange_on(both, 1);

    int sent[16] = {0};
    int received[16];
    const int alone = world_rank == 1;
    MPI_Alltoall(sent, alone ? 2 : 5, MPI_INT, received, alone ? 5 : 2, MPI_INT, both);
    MPI_Allreduce(sent, received, 3, MPI_INT, MPI_SUM, both);
    const int root = alone ? 0 : world_rank == 3 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(received, 7, MPI_INT, root, both);
    MPI_Gather(sent, 4, MPI_INT, received, 4, MPI_INT, root, both);

    MPI_Comm comm;
    MPI_Comm_dup(both, &comm);
    exchange_and_free(&comm, 2);
    MPI_Intercomm_merge(both, alone, &comm);
    exchange_and_free(&comm, 3);
    MPI_Comm_split(both, world_rank == 2 ? MPI_UNDEFINED : 0, world_rank, &comm);
    exchange_and_free(&comm, 4);
    MPI_Comm_free(&both);
}

// The handle, the counts and the call site stay the same; only the members change.
static void reused_handles(void) {
    int sent[2] = {0};
    int received[2];
    for (int partner = 1; partner < 4; ++partner) {
        MPI_Comm pair;
        MPI_Comm_split(MPI_COMM_WORLD, world_rank == 0 || world_rank == partner, 0, &pair);
        MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, pair);
        (partner == 1 ? MPI_Comm_disconnect : MPI_Comm_free)(&pair);
    }
}

int main(int argc, char** argv) {
    return run_scenario(argc, argv,
                        (Scenario[]){{"duplicates", duplicates},
                                     {"subsets", subsets},
                                     {"topologies", topologies},
                                     {"intercommunicators", intercommunicators},
                                     {"reused-handles", reused_handles},
                                     {0}});
}
