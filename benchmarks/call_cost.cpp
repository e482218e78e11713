// What a preloaded tool adds to a call between two ranks. Chunks of calls through the tool alternate with chunks that
// go straight to the library, so that both see the same machine. The result is the mean, so flushes count.
//
// Usage: call_cost CASE CALLS. Rank 0 prints one line of JSON.

#include <dlfcn.h>
#include <mpi.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>

namespace {

constexpr long chunk_calls = 2000;

struct Api {
    decltype(&MPI_Alltoallv) alltoallv;
    decltype(&MPI_Ialltoallv) ialltoallv;
    decltype(&MPI_Wait) wait;
    decltype(&MPI_Allreduce) allreduce;
    decltype(&MPI_Sendrecv) sendrecv;
};

Api library_api() {
    void* library = dlopen(MPI_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    Api api{};
    const auto find = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(library, name));
    };
    find(api.alltoallv, "PMPI_Alltoallv");
    find(api.ialltoallv, "PMPI_Ialltoallv");
    find(api.wait, "PMPI_Wait");
    find(api.allreduce, "PMPI_Allreduce");
    find(api.sendrecv, "PMPI_Sendrecv");
    return api;
}

int own_rank = 0;
std::array<char, 512> outgoing;
std::array<char, 512> incoming;
constexpr std::array offsets{0, 256};

/// Sends `own` bytes to itself, `up` from rank 0 to rank 1, and `down` back.
[[gnu::noinline]] int exchange(const Api& api, int own, int up, int down) {
    const std::array sent = own_rank == 0 ? std::array{own, up} : std::array{down, own};
    const std::array received = own_rank == 0 ? std::array{own, down} : std::array{up, own};
    return api.alltoallv(outgoing.data(), sent.data(), offsets.data(), MPI_BYTE, incoming.data(), received.data(),
                         offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
}

int repeating(const Api& api, long call) {
    return exchange(api, 8, 8 - static_cast<int>(call & 1), 8 - static_cast<int>(call & 2));
}

int all_new(const Api& api, long call) {
    const auto digit = [call](int place) { return 1 + static_cast<int>((call >> (8 * place)) & 255); };
    return exchange(api, digit(0), digit(1), digit(2));
}

int nonblocking(const Api& api, long /*call*/) {
    constexpr std::array counts{8, 8};
    MPI_Request request = MPI_REQUEST_NULL;
    api.ialltoallv(outgoing.data(), counts.data(), offsets.data(), MPI_BYTE, incoming.data(), counts.data(),
                   offsets.data(), MPI_BYTE, MPI_COMM_WORLD, &request);
    return api.wait(&request, MPI_STATUS_IGNORE);
}

int allreduce(const Api& api, long /*call*/) {
    return api.allreduce(outgoing.data(), incoming.data(), 8, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
}

int sendrecv(const Api& api, long /*call*/) {
    return api.sendrecv(outgoing.data(), 8, MPI_BYTE, 1 - own_rank, 0, incoming.data(), 8, MPI_BYTE, 1 - own_rank, 0,
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

using Case = int (*)(const Api&, long);

Case case_named(const std::string& name) {
    if (name == "new") return all_new;
    if (name == "nonblocking") return nonblocking;
    if (name == "allreduce") return allreduce;
    if (name == "sendrecv") return sendrecv;
    return name == "repeating" || name == "threads" ? repeating : nullptr;
}

template <class Work>
double time_ns(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

[[gnu::noinline]] double time_chunk_ns(Case call, const Api& api, long first) {
    return time_ns([&] {
        for (long number = first; number < first + chunk_calls; ++number) call(api, number);
    });
}

}  // namespace

int main(int argc, char** argv) {
    const Case call = argc == 3 ? case_named(argv[1]) : nullptr;
    if (call == nullptr) {
        std::fputs("usage: call_cost repeating|new|threads|nonblocking|allreduce|sendrecv CALLS\n", stderr);
        return 2;
    }
    const long calls = std::atol(argv[2]) / chunk_calls * chunk_calls;
    const int thread_level = std::string(argv[1]) == "threads" ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided = 0;
    const double init_ns = time_ns([&] { MPI_Init_thread(&argc, &argv, thread_level, &provided); });
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);

    const Api bare = library_api();
    const Api preloaded{MPI_Alltoallv, MPI_Ialltoallv, MPI_Wait, MPI_Allreduce, MPI_Sendrecv};
    for (int warm_up = 0; warm_up < 20; ++warm_up) time_chunk_ns(call, bare, 0);
    double bare_ns = 0;
    double preloaded_ns = 0;
    double best_chunk_ns = 1e18;
    for (long first = 0; first < calls; first += chunk_calls) {
        preloaded_ns += time_chunk_ns(call, preloaded, first);
        const double chunk_ns = time_chunk_ns(call, bare, first);
        bare_ns += chunk_ns;
        best_chunk_ns = std::min(best_chunk_ns, chunk_ns);
    }

    const double finalize_ns = time_ns(MPI_Finalize);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if (own_rank != 0) return 0;
    const auto count = static_cast<double>(calls);
    std::printf(
        "{\"bare_ns\": %.2f, \"best_ns\": %.2f, \"added_ns\": %.2f, \"init_ms\": %.1f, \"finalize_ms\": %.1f, "
        "\"peak_kib\": %ld}\n",
        bare_ns / count, best_chunk_ns / chunk_calls, (preloaded_ns - bare_ns) / count, init_ns / 1e6,
        finalize_ns / 1e6, usage.ru_maxrss);
}
