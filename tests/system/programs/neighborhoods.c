// Neighbourhood all-to-alls on topologies with repeated, missing and one-way neighbours. For 4 ranks.

#include "common.h"

enum { max_degree = 8, capacity = 32, count_for_nobody = 9 };

static void exchange_with_neighbors(MPI_Comm comm, int in_degree, const int* sources, int out_degree,
                                    const int* destinations) {
    static int sent[max_degree * capacity];
    static int received[max_degree * capacity];
    int out[max_degree];
    int in[max_degree];
    int offsets[max_degree];
    for (int i = 0; i < max_degree; ++i) {
        offsets[i] = i * capacity;
        out[i] = in[i] = count_for_nobody;
        if (i < out_degree && destinations[i] != MPI_PROC_NULL) {
            out[i] = block_length(world_rank, world_rank_of(comm, destinations[i]), 1);
        }
        if (i < in_degree && sources[i] != MPI_PROC_NULL) {
            in[i] = block_length(world_rank_of(comm, sources[i]), world_rank, 1);
        }
    }
    MPI_Neighbor_alltoall(sent, 3, MPI_INT, received, 3, MPI_INT, comm);
    MPI_Neighbor_alltoallv(sent, out, offsets, MPI_INT, received, in, offsets, MPI_INT, comm);
    MPI_Comm_free(&comm);
}

// Along the first axis both neighbours are the same rank, along the second one is missing, along the third both
// are the rank itself.
static void cartesian(void) {
    MPI_Comm grid;
    MPI_Cart_create(reversed_world(), 3, (int[]){2, 2, 1}, (int[]){1, 0, 1}, 0, &grid);
    int neighbors[6];
    int* pair = neighbors;
    for (int axis = 0; axis < 3; ++axis, pair += 2) MPI_Cart_shift(grid, axis, 1, pair, pair + 1);
    exchange_with_neighbors(grid, 6, neighbors, 6, neighbors);
}

// A star around the communicator's rank 0, used through a duplicate.
static void graph(void) {
    MPI_Comm star;
    MPI_Comm copy;
    MPI_Graph_create(reversed_world(), 4, (int[]){3, 4, 5, 6}, (int[]){3, 1, 2, 0, 0, 0}, 0, &star);
    MPI_Comm_dup(star, &copy);
    MPI_Comm_free(&star);
    const int degree = world_rank == 3 ? 3 : 1;
    const int* neighbors = world_rank == 3 ? (int[]){3, 1, 2} : (int[]){0};
    exchange_with_neighbors(copy, degree, neighbors, degree, neighbors);
}

// The edges are 0 to 2, twice, 0 to 1 and 2 to 1. Rank 3 has none.
static void distributed_graph(void) {
    static const int out_degrees[] = {3, 0, 1, 0};
    static const int in_degrees[] = {0, 2, 2, 0};
    static const int destinations[4][3] = {{2, 1, 2}, {0}, {1}, {0}};
    static const int sources[4][3] = {{0}, {2, 0}, {0, 0}, {0}};
    static const int weights[] = {1, 1, 1};
    const int me = world_rank;
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, in_degrees[me], sources[me], weights, out_degrees[me],
                                   destinations[me], weights, MPI_INFO_NULL, 0, &comm);
    exchange_with_neighbors(comm, in_degrees[me], sources[me], out_degrees[me], destinations[me]);
}

int main(int argc, char** argv) {
    return run_scenario(
        argc, argv,
        (Scenario[]){{"cartesian", cartesian}, {"graph", graph}, {"distributed-graph", distributed_graph}, {0}});
}
