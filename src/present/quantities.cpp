#include "present/quantities.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>

namespace a2ascope {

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

}  // namespace a2ascope
