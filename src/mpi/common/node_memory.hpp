#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mpi/common/team.hpp"

namespace a2ascope {

/// Memory that a node's ranks share: all zeros at first, and taking room only where it is touched. A rank that cannot
/// reach it, as from another container, counts as a node of its own. It lasts as long as the process.
class NodeMemory {
public:
    /// Collective. `bytes_for` gives the size for so many ranks.
    NodeMemory(const Team& team, const std::function<std::size_t(std::uint32_t)>& bytes_for);

    char* data() const { return data_; }
    /// For each rank of the team, a number that only the ranks that share its memory have.
    std::span<const std::uint32_t> node_of() const { return node_of_; }
    /// Below `slot_count`, and different for each rank of this node; `no_id` for any other.
    std::uint32_t slot_of(Rank rank) const { return slot_of_[rank]; }
    std::uint32_t slot_count() const { return slot_count_; }
    /// Whether the node's other processes have all ended.
    bool is_deserted() const;

private:
    int descriptor_ = -1;
    char* data_ = nullptr;
    std::vector<std::uint32_t> node_of_;
    std::vector<std::uint32_t> slot_of_;
    std::uint32_t slot_count_ = 0;
};

}  // namespace a2ascope
