// Times all-to-all algorithms in turns within one job, and prints a line of JSON for each operation and block size:
// the times, and for a2ascope's algorithms how many messages cross between nodes in a call.
//
// Usage: exchange_times MILLISECONDS_PER_TURN TURNS BYTES,BYTES,... CANDIDATE...
//
// A candidate is one of a2ascope's algorithms, called directly, or:
//   default    the MPI library, around whatever is preloaded
//   again      the same, to show the noise
//   forced:N   Open MPI's algorithm N, if coll_tuned_use_dynamic_rules is on
//   run        what an application gets, which is a2ascope's under `a2ascope run --algorithm`
//   allreduce  the library's MPI_Allreduce of one number, as a yardstick
// With `new:` in front, each call is on a communicator made for it.

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "mpi/exchange/server.hpp"

namespace {

using namespace a2ascope;

template <class Function>
Function* in_library(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(MPI_SONAME, RTLD_LAZY | RTLD_NOLOAD), name));
}
const auto library_alltoall = in_library<decltype(PMPI_Alltoall)>("PMPI_Alltoall");
const auto library_alltoallv = in_library<decltype(PMPI_Alltoallv)>("PMPI_Alltoallv");
const auto library_allreduce = in_library<decltype(PMPI_Allreduce)>("PMPI_Allreduce");

std::vector<bool> is_elsewhere;  // By rank.
long messages_to_other_hosts = 0;

void find_hosts(int ranks) {
    std::string own_host(MPI_MAX_PROCESSOR_NAME, '\0');
    int length = 0;
    MPI_Get_processor_name(own_host.data(), &length);
    std::string all(own_host.size() * static_cast<std::size_t>(ranks), '\0');
    MPI_Allgather(own_host.data(), MPI_MAX_PROCESSOR_NAME, MPI_CHAR, all.data(), MPI_MAX_PROCESSOR_NAME, MPI_CHAR,
                  MPI_COMM_WORLD);
    for (std::size_t at = 0; at < all.size(); at += own_host.size()) {
        is_elsewhere.push_back(all.compare(at, own_host.size(), own_host) != 0);
    }
}

/// The blocks of an Alltoallv are between a half and the whole of `bytes`.
struct Workload {
    Workload(bool is_uneven, int block_bytes, int rank, int ranks) : uneven(is_uneven), bytes(block_bytes) {
        const auto between = [&](int sender, int receiver) {
            std::mt19937 random(static_cast<unsigned>(sender * ranks + receiver));
            return bytes - static_cast<int>(random() % static_cast<unsigned>(bytes / 2 + 1));
        };
        for (int peer = 0; peer < ranks; ++peer) {
            send_counts.push_back(between(rank, peer));
            receive_counts.push_back(between(peer, rank));
            places.push_back(peer * bytes);
        }
        from.assign(places.size() * static_cast<std::size_t>(bytes), 1);
        to = from;
    }

    void call(auto&& alltoall, auto&& alltoallv, MPI_Comm comm) {
        if (uneven) {
            alltoallv(from.data(), send_counts.data(), places.data(), MPI_BYTE, to.data(), receive_counts.data(),
                      places.data(), MPI_BYTE, comm);
        } else {
            alltoall(from.data(), bytes, MPI_BYTE, to.data(), bytes, MPI_BYTE, comm);
        }
    }

    bool uneven;
    int bytes;
    std::vector<int> send_counts, receive_counts, places;
    std::vector<char> from, to;
};

using Candidate = std::function<void(Workload&, MPI_Comm)>;

/// Open MPI reads the setting when a communicator is made.
MPI_Comm forced_communicator(int algorithm) {
    const auto force = [](const char* name, int value) {
        int index = 0;
        int count = 0;
        MPI_T_cvar_handle handle{};
        if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
            MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS ||
            MPI_T_cvar_write(handle, &value) != MPI_SUCCESS) {
            std::fprintf(stderr, "cannot set %s\n", name);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        MPI_T_cvar_handle_free(&handle);
    };
    int level = 0;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
    MPI_Comm comm = MPI_COMM_NULL;
    force("coll_tuned_alltoall_algorithm", algorithm);
    force("coll_tuned_alltoallv_algorithm", algorithm <= 2 ? algorithm : 0);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    force("coll_tuned_alltoall_algorithm", 0);
    force("coll_tuned_alltoallv_algorithm", 0);
    return comm;
}

Candidate candidate_named(const std::string& name, exchange::Server& server) {
    if (name.starts_with("new:")) {
        return [inner = candidate_named(name.substr(4), server)](Workload& work, MPI_Comm parent) {
            MPI_Comm comm = MPI_COMM_NULL;
            MPI_Comm_dup(parent, &comm);
            inner(work, comm);
            MPI_Comm_free(&comm);
        };
    }
    if (name.starts_with("forced:")) {
        return [comm = forced_communicator(std::stoi(name.substr(7)))](Workload& work, MPI_Comm) {
            work.call(library_alltoall, library_alltoallv, comm);
        };
    }
    if (name == "default" || name == "again")
        return [](Workload& work, MPI_Comm comm) { work.call(library_alltoall, library_alltoallv, comm); };
    if (name == "run") return [](Workload& work, MPI_Comm comm) { work.call(MPI_Alltoall, MPI_Alltoallv, comm); };
    if (name == "allreduce") {
        return [](Workload&, MPI_Comm comm) {
            int value = 0;
            library_allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, comm);
        };
    }
    return [&server, algorithm = parse_algorithm(name)](Workload& work, MPI_Comm comm) {
        const auto before = [&](auto library) {
            return [&, library](auto... arguments) {
                if (server.serve(algorithm, {arguments...}).is_declined()) library(arguments...);
            };
        };
        work.call(before(library_alltoall), before(library_alltoallv), comm);
    };
}

/// On the slowest rank.
double seconds_per_call(const Candidate& candidate, Workload& work, int calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int call = 0; call < calls; ++call) candidate(work, MPI_COMM_WORLD);
    double seconds = (MPI_Wtime() - start) / calls;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// In microseconds: the first candidate's median turn, and for each other that times its median ratio to the first
/// within a turn. The machine's speed drifts by more than the differences that matter.
std::vector<double> compare(const std::vector<Candidate>& candidates, Workload& work, double turn_seconds, int turns) {
    std::vector<int> calls;
    for (const Candidate& candidate : candidates) {
        int count = 1;
        for (int trial = 0; trial < 3; ++trial) {
            count = static_cast<int>(std::min(turn_seconds / seconds_per_call(candidate, work, count), 1e5)) + 1;
        }
        calls.push_back(count);
    }
    std::vector<std::vector<double>> times(candidates.size());
    std::vector<std::size_t> order(candidates.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (int turn = 0; turn < turns; ++turn) {
        std::ranges::shuffle(order, std::mt19937(static_cast<unsigned>(turn)));  // What ran before has an effect.
        for (const std::size_t index : order) {
            times[index].push_back(seconds_per_call(candidates[index], work, calls[index]));
        }
    }
    std::vector<double> medians;
    for (std::vector<double> ratios : times) {
        std::ranges::transform(ratios, times.front(), ratios.begin(), std::divides{});
        medians.push_back(median_of(times.front()) * median_of(ratios) * 1e6);
    }
    return medians;
}

double count_messages(const Candidate& candidate, Workload& work) {
    messages_to_other_hosts = 0;
    candidate(work, MPI_COMM_WORLD);
    long all = 0;
    MPI_Allreduce(&messages_to_other_hosts, &all, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return static_cast<double>(all);
}

void print_figures(const char* key, const std::vector<std::string>& names, const std::vector<double>& figures) {
    std::printf(R"(, "%s": {)", key);
    for (std::size_t index = 0; index < names.size(); ++index) {
        std::printf(R"(%s"%s": %.6g)", index == 0 ? "" : ", ", names[index].c_str(), figures[index]);
    }
    std::printf("}");
}

void measure(const std::vector<std::string>& words) {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    find_hosts(ranks);
    exchange::Server server(MPI_COMM_WORLD);
    const std::vector<std::string> names(words.begin() + 3, words.end());
    std::vector<Candidate> candidates;
    candidates.reserve(names.size());
    for (const std::string& name : names) candidates.push_back(candidate_named(name, server));

    for (const bool uneven : {false, true}) {
        std::istringstream sizes(words[2]);
        for (std::string size; std::getline(sizes, size, ',');) {
            Workload work(uneven, std::stoi(size), rank, ranks);
            const std::vector<double> times = compare(candidates, work, std::stod(words[0]) / 1e3, std::stoi(words[1]));
            std::vector<double> messages;
            messages.reserve(candidates.size());
            for (const Candidate& candidate : candidates) messages.push_back(count_messages(candidate, work));
            if (rank != 0) continue;
            std::printf(R"({"operation": "%s", "bytes": %d)", uneven ? "Alltoallv" : "Alltoall", work.bytes);
            print_figures("us", names, times);
            print_figures("messages", names, messages);
            std::puts("}");
        }
    }
}

}  // namespace

// The linker sends the algorithms' messages through here. Those of the library do not pass, nor any under MPI 4.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap_PMPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                                 MPI_Request* request) {
    messages_to_other_hosts += is_elsewhere[static_cast<std::size_t>(to)] ? 1 : 0;
    return MPI_Isend(data, count, type, to, tag, comm, request);
}

int main(int argc, char** argv) try {
    if (argc < 5) throw std::invalid_argument("see the top of exchange_times.cpp for the arguments");
    MPI_Init(&argc, &argv);
    measure({argv + 1, argv + argc});
    MPI_Finalize();
} catch (const std::exception& failure) {
    std::fprintf(stderr, "exchange_times: %s\n", failure.what());
    return 1;
}
