#include "schedule/cost_model.hpp"

#include <bit>
#include <cmath>

namespace a2ascope {
namespace {

constexpr double ns_per_s = 1e9;
constexpr std::uint32_t every_radix_up_to = 64;

/// How many ranks of a full node send to another node in a step.
std::uint32_t off_node_senders(const Schedule& schedule, ScheduleStep step, NodeLayout layout) {
    const std::uint32_t here = layout.on_fullest_node();
    const std::uint32_t distance = step.distance();
    if (schedule.swaps() && std::has_single_bit(here)) return distance >= here ? here : 0;
    return std::min({here, layout.ranks - here, distance, layout.ranks - distance});
}

void add_message(RoundLoad& load, const Schedule& schedule, ScheduleStep step, NodeLayout layout, double bytes) {
    load.messages += 1;
    load.rank_bytes += bytes;
    load.link_bytes += bytes * off_node_senders(schedule, step, layout);
}

}  // namespace

void Workload::add(const RoundLoad& round) {
    if (rounds_.empty() || rounds_.back().round != round) rounds_.push_back({round, 0});
    rounds_.back().count += 1;
}

Prediction Workload::predict(const Machine& machine, double scale) const {
    Prediction time;
    for (const auto& [round, count] : rounds_) {
        const double bytes_to_ns = count * ns_per_s * (round.is_of_sizes ? 1 : scale);

        time.transfer_ns += bytes_to_ns * std::max(round.link_bytes / machine.link_bytes_per_s,
                                                   round.rank_bytes / machine.copy_bytes_per_s);
        if (round.is_of_sizes) continue;
        time.latency_ns += count * (round.spans_nodes ? machine.latency_ns : machine.node_latency_ns);
        time.overhead_ns += count * round.messages * machine.overhead_ns;
        time.copy_ns += bytes_to_ns * round.copied_bytes / machine.copy_bytes_per_s;
    }
    return time;
}

Workload uniform_workload(Algorithm algorithm, NodeLayout layout, Sizes sizes) {
    if (algorithm.family == Algorithm::Family::shared) {
        const double here = layout.on_fullest_node();
        return shared_workload(layout, layout.ranks - 1, here * (layout.ranks - here), layout.ranks - 1);
    }
    const Schedule schedule(algorithm, layout.ranks);
    Workload workload;
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        RoundLoad load{.spans_nodes = layout.nodes() > 1};
        schedule.for_each_step(round, [&](ScheduleStep step) {
            const double blocks = schedule.blocks(step);
            add_message(load, schedule, step, layout, blocks);
            if (blocks > 1) load.copied_bytes += 2 * blocks;
        });
        workload.add(load);
    }
    if (sizes == Sizes::sent_ahead) add_size_rounds(workload, schedule, layout);
    return workload;
}

void add_size_rounds(Workload& workload, const Schedule& schedule, NodeLayout layout) {
    if (schedule.temporary_slots() == 0) return;
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        RoundLoad load{.is_of_sizes = true};
        schedule.for_each_step(round, [&](ScheduleStep step) {
            const double blocks = schedule.blocks(step);
            if (schedule.sends_sizes(step)) add_message(load, schedule, step, layout, blocks * size_field_bytes);
        });
        if (load.messages > 0) workload.add(load);
    }
}

Workload shared_workload(NodeLayout layout, double most_sent_bytes, double link_bytes, double most_received_bytes) {
    Workload workload;
    workload.add({.copied_bytes = most_sent_bytes});
    if (layout.nodes() > 1) {
        // A node's ranks share the work of gathering and sending its messages.
        const double here = layout.on_fullest_node();
        workload.add({std::ceil((layout.nodes() - 1) / here), link_bytes / here, link_bytes, link_bytes / here, true});
    }
    workload.add({.copied_bytes = most_received_bytes});
    return workload;
}

std::vector<std::uint32_t> radices_to_try(std::uint32_t ranks) {
    std::vector<std::uint32_t> radices;
    for (std::uint32_t radix = 2; radix < ranks; radix += radix < every_radix_up_to ? 1 : std::bit_floor(radix) / 4) {
        radices.push_back(radix);
    }
    radices.push_back(std::max(2U, ranks));
    return radices;
}

}  // namespace a2ascope
