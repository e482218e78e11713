#pragma once

#include <cstdint>
#include <vector>

#include "convert/import/text_file.hpp"
#include "model/run_info.hpp"

namespace a2ascope::importing {

/// The members of a communicator.
struct Location {
    Place place;  ///< Of its list of calls.
    std::uint64_t communicator = 0;
    NumberList calls;
    std::vector<Rank> ranks;  ///< World ranks, in the communicator's order.
};

/// Reads a location file as far as its world ranks, none of which may be above `highest_rank`.
Location read_members(TextFile& in, Rank lead, Rank highest_rank);

/// Reads the rest of it into `world`, which is by world rank and grows to hold the members.
void read_hosts(TextFile& in, const std::vector<Rank>& members, std::vector<RankInfo>& world);

}  // namespace a2ascope::importing
