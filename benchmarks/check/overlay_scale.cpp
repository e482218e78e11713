// Checks one all-to-all on simulated ranks, and prints a row of a table.
//
// Usage: overlay_scale RANKS RANKS_PER_NODE

#include <cstdio>

#include "simulated_ranks.hpp"

int main(int argc, char** argv) try {
    using namespace a2ascope::check;
    if (argc != 3) throw a2ascope::Error("usage: overlay_scale RANKS RANKS_PER_NODE");
    const auto ranks = a2ascope::narrow<std::uint32_t>(std::stoul(argv[1]));
    const auto per_node = std::max(a2ascope::narrow<std::uint32_t>(std::stoul(argv[2])), 1U);
    SimulatedRanks job(SimulatedRanks::in_blocks(ranks, per_node), false);
    const Datatype type = basic_type("MPI_DOUBLE", 8);
    for (std::uint32_t rank = 0; rank < ranks; ++rank) job.start(rank, exchange_of(type, 4, ranks));
    job.deliver_all();
    if (!job.is_settled()) throw a2ascope::Error("the ranks did not agree");

    std::uint32_t steps = 0;
    std::uint64_t all = 0;
    std::uint64_t most = 0;
    std::uint64_t off_node = 0;
    for (const auto& process : job.ranks) {
        steps = std::max(steps, process.depth);
        all += process.messages;
        most = std::max(most, process.messages);
        off_node += process.messages_off_node;
    }
    std::printf("%u %.2f %lu %lu\n", steps, static_cast<double>(all) / ranks, most, off_node);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
