#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace a2ascope {

/// "1,234,567".
std::string format_count(std::uint64_t count);
/// "1 call", "2,000 calls".
std::string format_count(std::uint64_t count, std::string_view noun);
/// Three digits and a binary unit: "512 B", "1.50 KiB", "20.0 MiB".
std::string format_bytes(std::uint64_t bytes);
/// Three digits: "850 ns", "1.25 ms", "42.0 s", "1.50 h".
std::string format_time(std::uint64_t time_ns);

}  // namespace a2ascope
