#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/wording.hpp"

namespace a2ascope {

/// Three digits and a binary unit: "512 B", "1.50 KiB", "20.0 MiB".
std::string format_bytes(std::uint64_t bytes);
/// Three digits: "850 ns", "1.25 ms", "42.0 s", "1.50 h".
std::string format_time(std::uint64_t time_ns);

}  // namespace a2ascope
