#pragma once

#include <span>
#include <vector>

#include "model/row.hpp"
#include "schedule/cost_model.hpp"

namespace a2ascope {

/// The most non-empty blocks that a `PatternCost` follows.
inline constexpr std::uint64_t max_pattern_blocks = 1 << 22;

/// Follows each non-empty block of a pattern through the algorithms. What ranks send to themselves costs nothing.
class PatternCost {
public:
    /// Row i is what rank i sends, and `nodes[i]` any number that stands for its node. Throws `Error` beyond
    /// `max_pattern_blocks`.
    PatternCost(std::span<const Row> rows, std::span<const std::uint32_t> nodes);

    /// `algorithm` is any but `auto`. Takes time in proportion to ranks and blocks, times the digits of a slot.
    Workload workload(Algorithm algorithm, Sizes sizes) const;

private:
    struct Block {
        std::uint32_t origin;
        std::uint32_t destination;
        double bytes;
    };
    /// Slot s has `blocks[starts[s]]` up to `blocks[starts[s + 1]]`.
    struct BySlot {
        std::vector<Block> blocks;
        std::vector<std::uint32_t> starts;
    };

    BySlot by_slot(const Schedule& schedule, const std::vector<Block>& blocks) const;
    Workload of_messages(const Schedule& schedule, const BySlot& slots) const;
    Workload of_shared() const;

    std::vector<std::uint32_t> node_of_;
    std::uint32_t nodes_;
    NodeLayout layout_;
    BySlot by_distance_;
};

/// How many ranks the fullest node has, of those with these numbers.
NodeLayout layout_of(std::span<const std::uint32_t> nodes);

}  // namespace a2ascope
