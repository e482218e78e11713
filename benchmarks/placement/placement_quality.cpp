// How good and how quick a2ascope's placements are, beside Scotch, METIS and exhaustive search. Fails if one is worse.

#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <ctime>

#include "cases.hpp"
#include "peers.hpp"
#include "store/profile_file.hpp"

namespace a2ascope {
namespace {

using Parts = std::vector<std::uint32_t>;

/// Results this close count as equal, as they do for `place_ranks`.
constexpr double as_good = 1.0005;

template <class Work>
double cpu_seconds(Work&& work) {
    const std::clock_t begin = std::clock();
    work();
    return static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
}

/// A profile on equal nodes, which start filled in rank order.
class Contest {
public:
    Contest(const Profile& profile, std::uint32_t node_count, Objective objective)
        : profile_(profile),
          objective_(objective),
          slots_((profile.run.rank_count + node_count - 1) / node_count),
          nodes_(node_count, Node{"", {slots_}}) {
        for (Rank rank = 0; rank < profile.run.rank_count; ++rank) block_.push_back(rank / slots_);
    }

    /// Prints a row, and returns whether a2ascope did as well as both peers.
    bool against_peers(const std::string& name) const {
        Parts own;
        const double seconds = cpu_seconds([&] { own = place(); });
        const double own_score = score(own);
        begin_row(name);
        fmt::print(" {:8.3f}  {:6.2f}", gain(own_score), seconds);

        constexpr std::uint64_t most_pairs = 20'000'000;  // The peers take a whole graph, and gigabytes for more.
        const WorldMatrix matrix = placed_traffic(profile_, {});
        bool has_kept_up = true;
        if (const std::uint64_t pairs = matrix.nonzero_pairs(); pairs > 0 && pairs <= most_pairs) {
            PeerGraph graph = peer_graph(matrix);
            const auto node_count = static_cast<std::uint32_t>(nodes_.size());
            for (const auto partition : {scotch_parts, metis_parts}) {
                Parts parts;
                const double peer_seconds = cpu_seconds([&] { parts = partition(graph, node_count); });
                const bool was_overfull = repair(graph, node_count, slots_, parts);
                const double peer_score = score(parts);
                fmt::print(" {:8.3f}{} {:6.2f}", gain(peer_score), was_overfull ? '*' : ' ', peer_seconds);
                has_kept_up = has_kept_up && own_score <= peer_score * as_good;
            }
        }
        fmt::print("{}\n", has_kept_up ? "" : "  LOST");
        std::fflush(stdout);
        return has_kept_up;
    }

    bool reaches_the_optimum() const {
        double least = score(block_);
        for (Parts parts = block_; std::ranges::next_permutation(parts).found;) {
            // The nodes are equal, so it is enough to have them in the order of their lowest ranks.
            std::uint32_t opened = 0;
            const auto is_in_order = [&](std::uint32_t node) { return node < (opened += node == opened ? 1 : 0); };
            if (std::ranges::all_of(parts, is_in_order)) least = std::min(least, score(parts));
        }
        return score(place()) <= least * as_good;
    }

    void begin_row(const std::string& name) const {
        fmt::print("{:<32} {:6} {:5}", name, profile_.run.rank_count, nodes_.size());
    }

private:
    Layout layout_of(const Parts& parts) const {
        Layout layout{parts, {}};
        std::vector<std::uint32_t> taken(nodes_.size());
        for (const std::uint32_t node : parts) layout.slot_of_rank.push_back(taken[node]++);
        return layout;
    }
    Parts place() const {
        return place_ranks(profile_, {}, nodes_, layout_of(block_), {.objective = objective_}).layout.node_of_rank;
    }
    double score(const Parts& parts) const {
        const LayoutCost cost = cost_of(profile_, {}, nodes_, layout_of(parts));
        return static_cast<double>(objective_ == Objective::side_by_side ? cost.side_by_side_bytes
                                                                         : cost.bottleneck_bytes);
    }
    double gain(double after) const {
        const double before = score(block_);
        return before == after ? 1 : before / after;
    }

    const Profile& profile_;
    Objective objective_;
    std::uint32_t slots_;
    std::vector<Node> nodes_;
    Parts block_;
};

bool compare_generated(std::uint32_t ranks, std::uint32_t node_count, const std::string& only) {
    bool has_kept_up = true;
    for (const Generator& generator : generators()) {
        if (generator.name.find(only) == std::string::npos) continue;
        const Profile profile = generator.make(ranks);
        has_kept_up &= Contest(profile, node_count, Objective::bottleneck).against_peers(generator.name);
        if (!generator.has_small_communicators) continue;
        has_kept_up &= Contest(profile, node_count, Objective::side_by_side).against_peers("  side by side");
    }
    return has_kept_up;
}

bool compare_with_exhaustive_search(std::uint32_t ranks, std::uint32_t node_count, std::uint32_t cases) {
    std::uint32_t reached = 0;
    for (std::uint32_t seed = 1; seed <= cases; ++seed) {
        const Profile profile = random_profile(ranks, seed);
        const Contest contest(profile, node_count, Objective::bottleneck);
        if (seed == 1) contest.begin_row("random, searched exhaustively");
        if (contest.reaches_the_optimum()) ++reached;
    }
    fmt::print("    the optimum in {} of {} cases\n", reached, cases);
    return reached == cases;
}

int run_benchmark(int count, char** arguments) {
    std::vector<std::string> paths;
    std::vector<std::uint32_t> sizes{160};
    std::uint32_t slots = 0;
    std::string only;
    bool is_long = false;
    CLI::App app("Compares a2ascope's placements with Scotch, METIS and exhaustive search.");
    app.add_option("profiles", paths, "Profiles to place on 4 and on 8 nodes")->check(CLI::ExistingFile);
    app.add_option("--ranks", sizes, "Sizes of the generated cases")->delimiter(',')->check(CLI::Range(2U, max_ranks));
    app.add_option("--slots", slots, "Ranks on a node in those; by default 20 up to 160 ranks, then 32");
    app.add_option("--only", only, "Only the generated cases with this in their name, and no exhaustive search");
    app.add_flag("--long", is_long, "Also 1,024, 4,096 and 16,384 ranks: about ten minutes");
    CLI11_PARSE(app, count, arguments);
    if (is_long) sizes.insert(sizes.end(), {1024, 4096, 16384});

    fmt::print("Gain: the score of block placement over the result's. Time: CPU seconds. *: repaired, as overfull.\n");
    fmt::print("{:<32} {:>6} {:>5} {:>8}  {:>6} {:>8}  {:>6} {:>8}  {:>6}\n", "Case", "Ranks", "Nodes", "a2ascope",
               "Time", "Scotch", "Time", "METIS", "Time");
    bool has_kept_up = true;
    for (const std::filesystem::path path : paths) {
        const ProfileFile file(File(path, O_RDONLY));
        for (const std::uint32_t node_count : {4U, 8U}) {
            if (node_count >= file.profile().run.rank_count) continue;
            has_kept_up &= Contest(file.profile(), node_count, Objective::bottleneck).against_peers(path.stem());
        }
    }
    for (const std::uint32_t ranks : sizes) {
        const std::uint32_t per_node = slots > 0 ? slots : ranks <= 160 ? 20 : 32;
        has_kept_up &= compare_generated(ranks, std::max(2U, (ranks + per_node - 1) / per_node), only);
    }
    if (only.empty()) {
        for (const std::uint32_t node_count : {2U, 3U, 4U}) {
            has_kept_up &= compare_with_exhaustive_search(12, node_count, is_long ? 100 : 10);
        }
    }
    return has_kept_up ? 0 : 1;
}

}  // namespace
}  // namespace a2ascope

int main(int count, char** arguments) {
    try {
        return a2ascope::run_benchmark(count, arguments);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
