#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/amounts.hpp"
#include "model/profile.hpp"

namespace a2ascope {

/// "12.5%". Only nothing is "0%" and only everything is "100%".
std::string format_share(double share);
/// "2027-01-02 11:58 UTC".
std::string format_date(std::uint64_t unix_ns);
/// Rising ranks as "0-3, 8", ending in "and 12 more" after `max_items`.
std::string format_rank_list(std::span<const Rank> ranks, std::size_t max_items = 6);
/// "rank 3", "ranks 0-2".
std::string format_ranks(std::span<const Rank> ranks);

}  // namespace a2ascope
