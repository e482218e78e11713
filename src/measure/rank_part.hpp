#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "measure/workload.hpp"

namespace a2ascope {

/// All that one rank needs to know of a step.
struct RankPart {
    std::string name;
    std::uint64_t calls = 0;
    Method method = Method::alltoallv;
    /// Divides every block, and is large enough for counts and offsets to fit in MPI's `int`.
    std::uint64_t unit_bytes = 1;
    std::string members;   ///< A `Row` with 1 for each world rank of its exchange; empty if it is idle.
    std::string sent;      ///< A `Row` by position among the members.
    std::string received;  ///< Likewise.
};

/// By world rank, encoded. Throws `Error` if an exchange has no unit.
std::vector<std::string> split_step(const Step& step, std::uint32_t rank_count);

RankPart decode_rank_part(std::string_view encoded);

}  // namespace a2ascope
