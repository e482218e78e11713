#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "measure/world.hpp"
#include "model/row.hpp"

namespace a2ascope {

/// One call on one communicator.
struct Exchange {
    std::vector<Rank> ranks;        ///< World ranks, rising.
    std::vector<std::string> rows;  ///< For each of `ranks`, a `Row` of the bytes that it sends to each of them.
    Method method = Method::alltoallv;
};

/// What is timed as one: exchanges that share no rank, side by side.
struct Step {
    std::string name;
    std::vector<std::shared_ptr<const Exchange>> exchanges;
    std::uint64_t calls = 0;
};

/// An exchange of all ranks, with a row for each.
Exchange exchange_of_world(std::vector<std::string> rows);

/// Rounded, but nothing becomes 0 that was not. Throws `Error` past 2^53.
std::uint64_t scaled(std::uint64_t amount, double factor);

/// Throws `Error` if a block is then above 1 TiB, which keeps the sums of rows and columns in range.
void scale_blocks(Exchange& exchange, double factor);

}  // namespace a2ascope
