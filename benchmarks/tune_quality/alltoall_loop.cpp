// Usage: alltoall_loop BLOCK_BYTES... Prints for each size the time of MPI_Alltoall on the slowest rank, as a multiple
// of that of plain messages in the same moment, since times alone differ too much between jobs. It knows nothing of
// a2ascope: the environment alone chooses the algorithm.

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace {

template <class Call>
double slowest_seconds(int calls, Call call) {
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -MPI_Wtime();
    for (int done = 0; done < calls; ++done) call();
    seconds += MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

double median_ratio(int bytes, int place, int ranks) {
    constexpr double seconds_per_size = 0.04;
    const int calls = std::clamp(20'000 / (bytes + 200) / ranks, 1, 20);
    std::vector<char> from(static_cast<std::size_t>(ranks) * static_cast<std::size_t>(bytes), 1);
    std::vector<char> to(from.size());
    std::vector<MPI_Request> requests;
    const auto collective = [&] {
        MPI_Alltoall(from.data(), bytes, MPI_BYTE, to.data(), bytes, MPI_BYTE, MPI_COMM_WORLD);
    };
    const auto messages = [&] {
        for (int step = 0; step < ranks; ++step) {
            const int peer = (place + step) % ranks;
            const std::ptrdiff_t offset = std::ptrdiff_t{peer} * bytes;
            MPI_Irecv(to.data() + offset, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
            MPI_Isend(from.data() + offset, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back());
        }
        MPI_Waitall(2 * ranks, requests.data(), MPI_STATUSES_IGNORE);
        requests.clear();
    };
    std::vector<double> ratios;
    for (double total = 0; total < seconds_per_size || ratios.size() < 9;) {
        const double reference = slowest_seconds(calls, messages);
        ratios.push_back(slowest_seconds(calls, collective) / reference);
        total += reference * (1 + ratios.back());
    }
    std::ranges::sort(ratios);
    return ratios[ratios.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
    int place = 0;
    int ranks = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_rank(MPI_COMM_WORLD, &place);
    for (int word = 1; word < argc; ++word) {
        const double ratio = median_ratio(std::stoi(argv[word]), place, ranks);
        if (place == 0) std::printf("%f\n", ratio);
    }
    return MPI_Finalize();
}
