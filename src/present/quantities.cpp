#include "present/quantities.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>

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

std::string format_count(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string format_count(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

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

std::string format_share(double share) {
    if (share <= 0) return "0%";
    if (share < 0.001) return "<0.1%";
    if (share > 0.999 && share < 1) return ">99.9%";
    return fmt::format("{:.{}f}%", 100 * share, share < 1 ? 1 : 0);
}

std::string format_date(std::uint64_t unix_ns) {
    const auto seconds = static_cast<std::time_t>(unix_ns / 1'000'000'000);
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", &parts)};
}

std::string format_rank_list(std::span<const Rank> ranks, std::size_t max_items) {
    std::string list;
    for (std::size_t items = 0; !ranks.empty() && items < max_items; ++items) {
        std::size_t length = 1;
        while (length < ranks.size() && ranks[length] == ranks.front() + length) ++length;
        list += fmt::format("{}{}", items == 0 ? "" : ", ", ranks.front());
        if (length > 1) list += fmt::format("-{}", ranks[length - 1]);
        ranks = ranks.subspan(length);
    }
    if (!ranks.empty()) list += fmt::format(" and {} more", format_count(ranks.size()));
    return list;
}

std::string format_ranks(std::span<const Rank> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + format_rank_list(ranks);
}

}  // namespace a2ascope
