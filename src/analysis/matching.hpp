#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

/// The numbers that something has in the reports of two runs; 0 where it does not occur.
using Match = std::array<std::uint32_t, 2>;

/// Every site of both runs once. Sites match by operation and by the functions and files of their stacks, so that they
/// survive a rebuild that moves lines and addresses.
std::vector<Match> match_sites(const Summary& a, const Summary& b);

/// Every pattern of both runs once. Patterns match when the same world ranks send the same bytes.
std::vector<Match> match_patterns(const Summary& a, const Summary& b);

}  // namespace a2ascope
