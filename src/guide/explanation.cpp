#include "guide/explanation.hpp"

#include <fmt/core.h>

#include "analysis/amounts.hpp"
#include "guide/sentences.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

void check_followed_rank(std::uint32_t rank, std::uint32_t ranks) {
    if (rank >= ranks) throw Error(fmt::format("there is no rank {}: the ranks are 0 to {}", rank, ranks - 1));
}

}  // namespace

Explanation::Explanation(const Question& asked) : question(asked), shown(asked.algorithm) {
    if (asked.followed_rank) check_followed_rank(*asked.followed_rank, asked.layout.ranks);
    if (asked.followed_block) {
        check_followed_rank(std::max(asked.followed_block->origin, asked.followed_block->destination),
                            asked.layout.ranks);
    }
    const auto scale = static_cast<double>(asked.block_bytes);
    entrants = Contest::of_uniform_blocks(asked.layout, asked.sizes).predict(asked.machine, scale);
    if (asked.algorithm.family == Algorithm::Family::automatic) {
        const Collective operation = asked.sizes == Sizes::sent_ahead ? Collective::alltoallv : Collective::alltoall;
        bands = exchange::bands_of({operation, asked.layout.ranks, asked.layout.nodes()}, {});
        shown = std::ranges::lower_bound(bands, asked.block_bytes, {}, &exchange::Band::last_bytes)->choice;
    }
    if (shown && std::ranges::find(entrants, *shown, &Entrant::algorithm) == entrants.end()) {
        entrants.push_back({*shown, uniform_workload(*shown, asked.layout, asked.sizes).predict(asked.machine, scale)});
    }
    std::ranges::stable_sort(entrants, {}, [](const Entrant& entrant) { return entrant.time.total_ns(); });
    if (shown && shown->has_schedule()) {
        lesson = Lesson{Schedule(*shown, asked.layout.ranks), asked.sizes};
    } else if (asked.followed_rank || asked.followed_block) {
        throw Error(
            fmt::format("there are no steps to follow: {}", shown ? "'shared' moves blocks through a node's memory"
                                                                  : "'auto' leaves this call to the MPI library"));
    }
}

std::uint32_t Explanation::steps() const {
    return lesson ? lesson->schedule.steps() : question.layout.nodes() - 1;
}

std::uint64_t Explanation::blocks_per_rank() const {
    return lesson ? lesson->schedule.blocks_per_rank() : question.layout.ranks - question.layout.on_fullest_node();
}

std::string Explanation::summary() const {
    if (lesson) return algorithm_summary(lesson->schedule);
    return "The ranks of a node exchange blocks through shared memory, and what one node has for another travels "
           "combined.";
}

std::vector<std::string> Explanation::shared_phases() const {
    const NodeLayout layout = question.layout;
    const std::uint64_t here = layout.on_fullest_node();
    std::vector<std::string> phases{"Each rank copies its blocks into memory that its node shares."};
    if (layout.nodes() > 1) {
        phases.push_back(fmt::format(
            "Each node sends up to {} to {}, as one message. Its ranks take turns to carry these, and split "
            "them if some would have none.",
            format_count(here * std::min(here, layout.ranks - here), "block"),
            steps() == 1 ? "the other node" : "each of " + format_count(steps(), "other node")));
    }
    phases.emplace_back("Each rank copies the blocks that are meant for it out of the shared memory.");
    return phases;
}

}  // namespace a2ascope
