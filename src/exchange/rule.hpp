#pragma once

#include <cstdint>
#include <vector>

#include "exchange/table.hpp"

namespace a2ascope::exchange {

/// What all ranks of a communicator know alike.
struct Situation {
    Collective operation = Collective::alltoall;
    std::uint32_t ranks = 1;
    std::uint32_t nodes = 1;
    bool crowded = false;  ///< Some node has more ranks than cores.
};

/// The choice for blocks that are larger than the previous band's, up to `last_bytes`.
struct Band {
    std::uint64_t last_bytes = UINT64_MAX;
    Choice choice;

    friend bool operator==(const Band&, const Band&) = default;
};

/// Near the square root, which balances the number of steps against the copying.
Algorithm with_middle_radix(std::uint32_t ranks);

/// What `auto` chooses for every block size, in rising order: the table's choice, else the built-in one. Neighbours
/// differ, and the last band has no end.
std::vector<Band> bands_of(const Situation& situation, const Table& table);

}  // namespace a2ascope::exchange
