#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace a2ascope {

// Amounts as people type them, in any case. Each throws an `Error` that shows some valid ones.

/// "1000", from `least` to `most`.
std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);

/// "4096", "64K", "1.5 MiB": K, M, G, T and KiB and so on are powers of 1,024; kB, MB and so on of 1,000.
std::uint64_t parse_bytes(std::string_view text);

/// Above 0: "0.01", "1e-3", "1%", "1/100".
double parse_factor(std::string_view text);

/// Above 0: "30", "30s", "500ms", "2min", "1h".
std::chrono::duration<double> parse_duration(std::string_view text);

}  // namespace a2ascope
