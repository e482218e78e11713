#include "analysis/amounts.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

namespace a2ascope {
namespace {

struct Unit {
    std::string_view name;
    double size;
};

/// In the smallest of `units` that needs no more than three digits. The first is exact.
std::string with_unit(std::uint64_t amount, std::span<const Unit> units) {
    if (amount < 1000) return fmt::format("{} {}", amount, units.front().name);
    std::size_t unit = 1;
    while (unit + 1 < units.size() && static_cast<double>(amount) / units[unit].size >= 999.5) ++unit;
    const double value = static_cast<double>(amount) / units[unit].size;
    const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
    return fmt::format("{:.{}f} {}", value, decimals, units[unit].name);
}

}  // namespace

std::string format_bytes(std::uint64_t bytes) {
    constexpr std::array<Unit, 7> units{{{"B", 1},
                                         {"KiB", 0x1p10},
                                         {"MiB", 0x1p20},
                                         {"GiB", 0x1p30},
                                         {"TiB", 0x1p40},
                                         {"PiB", 0x1p50},
                                         {"EiB", 0x1p60}}};
    return with_unit(bytes, units);
}

std::string format_time(std::uint64_t time_ns) {
    constexpr std::array<Unit, 6> units{
        {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}}};
    return time_ns == 0 ? "0 s" : with_unit(time_ns, units);
}

}  // namespace a2ascope
