#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace a2ascope {

/// "1,234,567".
std::string format_count(std::uint64_t count);
/// "1 call", "2,000 calls".
std::string format_count(std::uint64_t count, std::string_view noun);
/// Three digits and a binary unit: "512 B", "1.50 KiB", "20.0 MiB".
std::string format_bytes(std::uint64_t bytes);
/// Three digits: "850 ns", "1.25 ms", "42.0 s", "1.50 h".
std::string format_time(std::uint64_t time_ns);
/// "12.5%". Only nothing is "0%" and only everything is "100%".
std::string format_share(double share);
/// "2027-01-02 11:58 UTC".
std::string format_date(std::uint64_t unix_ns);
/// Rising ranks as "0-3, 8", ending in "and 12 more" after `max_items`.
std::string format_rank_list(std::span<const Rank> ranks, std::size_t max_items = 6);
/// "rank 3", "ranks 0-2".
std::string format_ranks(std::span<const Rank> ranks);

}  // namespace a2ascope
