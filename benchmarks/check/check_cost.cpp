// Times MPI_Alltoallv through a preloaded tool and around it, in alternating chunks, so that both see the same machine.
//
// Usage: check_cost DOUBLES_PER_PAIR CALLS_PER_CHUNK CHUNKS PLACES. Rank 0 prints both mean times in nanoseconds.
// The receive buffer moves among PLACES addresses; with many, the checker recognises no call as one that it has seen.

#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 5) {
        std::fputs("usage: check_cost DOUBLES_PER_PAIR CALLS_PER_CHUNK CHUNKS PLACES\n", stderr);
        return 2;
    }
    const int block = std::atoi(argv[1]);
    const int calls = std::atoi(argv[2]);
    const int chunks = std::atoi(argv[3]);
    const int places = std::atoi(argv[4]);
    MPI_Init(&argc, &argv);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    const std::vector<int> counts(static_cast<std::size_t>(size), block);
    std::vector<int> offsets(counts.size());
    for (std::size_t peer = 1; peer < offsets.size(); ++peer) offsets[peer] = offsets[peer - 1] + block;
    const std::vector<double> outgoing(static_cast<std::size_t>(offsets.back() + block), 1.0);
    std::vector<double> incoming(outgoing.size() + static_cast<std::size_t>(places));

    void* library = dlopen(MPI_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    const std::array ways{reinterpret_cast<decltype(&MPI_Alltoallv)>(dlsym(library, "PMPI_Alltoallv")), &MPI_Alltoallv};
    const auto time_chunk = [&](auto alltoallv) {
        const double start = MPI_Wtime();
        for (int call = 0; call < calls; ++call) {
            alltoallv(outgoing.data(), counts.data(), offsets.data(), MPI_DOUBLE, incoming.data() + call % places,
                      counts.data(), offsets.data(), MPI_DOUBLE, MPI_COMM_WORLD);
        }
        return (MPI_Wtime() - start) * 1e9 / calls / chunks;
    };
    time_chunk(ways[0]);
    std::array<double, 2> mean_ns{};
    for (int chunk = 0; chunk < chunks; ++chunk) {
        for (std::size_t way = 0; way < ways.size(); ++way) mean_ns[way] += time_chunk(ways[way]);
    }
    MPI_Finalize();
    if (rank == 0) std::printf("%.1f %.1f\n", mean_ns[0], mean_ns[1]);
}
