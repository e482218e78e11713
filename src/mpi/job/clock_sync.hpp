#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "journal/node_format.hpp"
#include "mpi/common/team.hpp"

namespace a2ascope {

/// Measures each node's clock against rank 0's, down a binomial tree of one rank per node.
class ClockSync {
public:
    /// Collective. Ranks with the same `node` share a clock; 0 stands for a rank that needs no alignment.
    ClockSync(const Team& team, std::uint64_t node);

    /// This rank measures for its node.
    bool leads() const { return own_index_ < leaders_.size(); }
    /// Collective over the ranks that lead.
    SyncPoint measure() const;

private:
    /// The job's time less this node's steady clock.
    struct Offset {
        std::uint64_t ns;
        std::uint64_t error_ns;
    };

    Offset ask(Rank parent) const;
    void answer(Rank child, Offset offset) const;

    const Team& team_;
    std::vector<Rank> leaders_;
    std::size_t own_index_ = SIZE_MAX;
    std::uint64_t wall_less_steady_ns_;
};

}  // namespace a2ascope
