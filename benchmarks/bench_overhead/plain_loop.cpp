// Usage: plain_loop BYTES CALLS FRESH. Prints the median time of a uniform MPI_Alltoallv on the slowest rank, in
// nanoseconds, as a simple benchmark takes it. With FRESH 1 it writes the send buffer before each call.

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const int bytes = std::stoi(argv[1]);
    std::vector<double> seconds(std::stoul(argv[2]));
    const bool fresh = std::stoi(argv[3]) != 0;
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const std::vector<int> counts(static_cast<std::size_t>(size), bytes);
    std::vector<int> offsets(counts.size());
    for (std::size_t peer = 1; peer < offsets.size(); ++peer) offsets[peer] = offsets[peer - 1] + bytes;
    std::vector<char> sent(counts.size() * static_cast<std::size_t>(bytes), 1);
    std::vector<char> received(sent.size());

    for (double& time : seconds) {
        if (fresh) std::fill(sent.begin(), sent.end(), static_cast<char>(sent.front() + 1));
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        MPI_Alltoallv(sent.data(), counts.data(), offsets.data(), MPI_BYTE, received.data(), counts.data(),
                      offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
        time = MPI_Wtime() - start;
    }
    MPI_Allreduce(MPI_IN_PLACE, seconds.data(), static_cast<int>(seconds.size()), MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    std::sort(seconds.begin(), seconds.end());
    if (rank == 0) std::printf("%.0f\n", 1e9 * seconds[seconds.size() / 2]);
    return MPI_Finalize();
}
