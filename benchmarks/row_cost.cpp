// What a row of counts costs the recorder for each peer, beside the cost of only reading it. Needs no MPI.

#include <benchmark/benchmark.h>

#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "capture/counts.hpp"

namespace {

using Counts = std::vector<int>;

Counts make_counts(const std::string& shape, std::size_t peers) {
    std::mt19937 random(1);
    Counts counts(peers, shape == "uniform" ? 512 : 0);
    if (shape == "sparse") {
        for (int neighbor = 0; neighbor < 6; ++neighbor) counts[random() % peers] = 512;
    } else if (shape == "irregular") {
        for (int& count : counts) count = 1 + static_cast<int>(random() % 1000);
    }
    return counts;
}

#if defined(__x86_64__)
[[gnu::target_clones("avx2", "default")]]
#endif
std::uint64_t
read_all(const Counts& counts) {
    return static_cast<unsigned>(std::accumulate(counts.begin(), counts.end(), 0));
}

std::uint64_t recognise(const Counts& counts) {
    return a2ascope::hash_counts(counts.data(), counts.size() * sizeof(int));
}

std::uint64_t write_down(const Counts& counts) {
    static std::vector<char> room(a2ascope::max_row_bytes(1 << 14));
    return static_cast<std::uint64_t>(a2ascope::put_row<int>(room.data(), counts, 8) - room.data());
}

void add(const std::string& name, std::uint64_t (*work)(const Counts&), const std::string& shape, std::size_t peers) {
    const auto run = [work, counts = make_counts(shape, peers)](benchmark::State& state) {
        while (state.KeepRunning()) {
            benchmark::DoNotOptimize(work(counts));
            benchmark::ClobberMemory();
        }
    };
    benchmark::RegisterBenchmark((name + "/" + std::to_string(peers)).c_str(), run)->MinTime(0.1);
}

}  // namespace

int main(int argc, char** argv) {
    for (const std::size_t peers : {160U, 1280U, 16384U}) {
        add("read", read_all, "irregular", peers);
        add("recognise", recognise, "irregular", peers);
        for (const char* shape : {"uniform", "sparse", "irregular"})
            add(std::string("new ") + shape, write_down, shape, peers);
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
