#include "schedule/pattern_cost.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace a2ascope {
namespace {

/// Sums for ranks or nodes, of which a round may touch very few.
class Tally {
public:
    explicit Tally(std::size_t size) : sums_(size) {}

    /// `amount` is positive.
    void add(std::size_t index, double amount) {
        if (sums_[index] == 0) touched_.push_back(index);
        sums_[index] += amount;
    }
    /// Returns the largest sum, and starts again.
    double take_most() {
        double most = 0;
        for (const std::size_t index : touched_) most = std::max(most, std::exchange(sums_[index], 0));
        touched_.clear();
        return most;
    }

private:
    std::vector<double> sums_;
    std::vector<std::size_t> touched_;
};

/// A tally with a sum for each direction.
struct TwoWayTally : Tally {
    explicit TwoWayTally(std::size_t size) : Tally(2 * size) {}

    void carry(std::size_t from, std::size_t to, double amount) {
        add(2 * from, amount);
        add(2 * to + 1, amount);
    }
};

}  // namespace

NodeLayout layout_of(std::span<const std::uint32_t> nodes) {
    std::map<std::uint32_t, std::uint32_t> ranks_on;
    NodeLayout layout{narrow<std::uint32_t>(nodes.size()), 1};
    for (const std::uint32_t node : nodes) layout.ranks_per_node = std::max(layout.ranks_per_node, ++ranks_on[node]);
    return layout;
}

PatternCost::PatternCost(std::span<const Row> rows, std::span<const std::uint32_t> nodes) : layout_(layout_of(nodes)) {
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (const std::uint32_t node : nodes) {
        node_of_.push_back(numbers.try_emplace(node, static_cast<std::uint32_t>(numbers.size())).first->second);
    }
    nodes_ = static_cast<std::uint32_t>(numbers.size());

    std::vector<Block> blocks;
    for (std::uint32_t origin = 0; origin < rows.size(); ++origin) {
        for_each_run(rows[origin], [&](Run run) {
            if (blocks.size() + run.length() > max_pattern_blocks + rows.size()) {
                throw Error("the pattern has too many non-empty blocks of different sizes to follow");
            }
            for (std::uint32_t destination = run.begin; destination < std::min(run.end, layout_.ranks); ++destination) {
                if (destination != origin) blocks.push_back({origin, destination, static_cast<double>(run.value)});
            }
        });
    }
    by_distance_ = by_slot(Schedule({Algorithm::Family::spread_out}, layout_.ranks), blocks);
}

PatternCost::BySlot PatternCost::by_slot(const Schedule& schedule, const std::vector<Block>& blocks) const {
    BySlot sorted{std::vector<Block>(blocks.size()), std::vector<std::uint32_t>(layout_.ranks + 2)};
    for (const Block& block : blocks) ++sorted.starts[schedule.slot_of(block.origin, block.destination) + 2];
    std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
    for (const Block& block : blocks) {
        sorted.blocks[sorted.starts[schedule.slot_of(block.origin, block.destination) + 1]++] = block;
    }
    return sorted;
}

Workload PatternCost::of_messages(const Schedule& schedule, const BySlot& slots) const {
    TwoWayTally messages(layout_.ranks);
    TwoWayTally rank_bytes(layout_.ranks);
    TwoWayTally link_bytes(nodes_);
    Tally copied_bytes(layout_.ranks);
    Workload workload;
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        schedule.for_each_step(round, [&](ScheduleStep step) {
            const bool is_packed = schedule.blocks(step) > 1;
            schedule.for_each_move(step, 0, [&](const Move& move) {
                const std::uint32_t travelled = move.slot % step.weight;
                for (std::uint32_t index = slots.starts[move.slot]; index < slots.starts[move.slot + 1]; ++index) {
                    const Block& block = slots.blocks[index];
                    const std::uint32_t sender = schedule.send_index(block.origin, travelled);
                    const std::uint32_t receiver = schedule.send_peer(step, sender);
                    rank_bytes.carry(sender, receiver, block.bytes);
                    if (node_of_[sender] != node_of_[receiver]) {
                        link_bytes.carry(node_of_[sender], node_of_[receiver], block.bytes);
                    }
                    if (schedule.skips_empty()) messages.carry(sender, receiver, 1);
                    if (!is_packed) continue;
                    copied_bytes.add(sender, block.bytes);
                    copied_bytes.add(receiver, block.bytes);
                }
            });
        });
        const double steps = schedule.first_step(round + 1) - schedule.first_step(round);
        const RoundLoad load{schedule.skips_empty() ? messages.take_most() : steps, rank_bytes.take_most(),
                             link_bytes.take_most(), copied_bytes.take_most(), nodes_ > 1};
        if (load.messages > 0) workload.add(load);
    }
    return workload;
}

Workload PatternCost::of_shared() const {
    Tally sent(layout_.ranks);
    Tally received(layout_.ranks);
    TwoWayTally link_bytes(nodes_);
    for (const auto& [origin, destination, bytes] : by_distance_.blocks) {
        sent.add(origin, bytes);
        received.add(destination, bytes);
        if (node_of_[origin] != node_of_[destination]) link_bytes.carry(node_of_[origin], node_of_[destination], bytes);
    }
    return shared_workload(layout_, sent.take_most(), link_bytes.take_most(), received.take_most());
}

Workload PatternCost::workload(Algorithm algorithm, Sizes sizes) const {
    if (algorithm.family == Algorithm::Family::shared) return of_shared();
    const Schedule schedule(algorithm, layout_.ranks);
    if (schedule.swaps()) return of_messages(schedule, by_slot(schedule, by_distance_.blocks));
    Workload workload = of_messages(schedule, by_distance_);
    if (sizes == Sizes::sent_ahead) add_size_rounds(workload, schedule, layout_);
    return workload;
}

}  // namespace a2ascope
