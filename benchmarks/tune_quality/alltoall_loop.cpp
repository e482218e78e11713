// Usage: alltoall_loop BLOCK_BYTES... Prints for each size the median time of MPI_Alltoall on the slowest rank, in
// nanoseconds. It knows nothing of a2ascope: the environment alone chooses the algorithm.

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    constexpr double seconds_per_size = 0.025;
    int place = 0;
    int ranks = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_rank(MPI_COMM_WORLD, &place);
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
        const int bytes = std::stoi(word);
        const int calls = std::clamp(20'000 / (bytes + 200) / ranks, 1, 20);
        std::vector<char> from(static_cast<std::size_t>(ranks) * static_cast<std::size_t>(bytes), 1);
        std::vector<char> to(from.size());
        std::vector<double> samples;
        for (double total = 0; total < seconds_per_size || samples.size() < 9; total += samples.back() * calls) {
            MPI_Barrier(MPI_COMM_WORLD);
            double seconds = -MPI_Wtime();
            for (int call = 0; call < calls; ++call) {
                MPI_Alltoall(from.data(), bytes, MPI_BYTE, to.data(), bytes, MPI_BYTE, MPI_COMM_WORLD);
            }
            seconds += MPI_Wtime();
            MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
            samples.push_back(seconds / calls);
        }
        std::ranges::sort(samples);
        if (place == 0) std::printf("%.0f\n", 1e9 * samples[samples.size() / 2]);
    }
    return MPI_Finalize();
}
