#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/run_info.hpp"

// Words that the checker needs too, inside the application, where there is no formatting library.

namespace a2ascope {

/// "1,234,567".
std::string format_count(std::uint64_t count);
/// "1 call", "2,000 calls".
std::string format_count(std::uint64_t count, std::string_view noun);
/// Rising ranks as "0-3, 8", ending in "and 12 more" after `max_items`.
std::string format_rank_list(std::span<const Rank> ranks, std::size_t max_items = 6);
/// "rank 3", "ranks 0-2".
std::string format_ranks(std::span<const Rank> ranks);

}  // namespace a2ascope
