#include "analysis/legend_ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string_view>

#include "analysis/amounts.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 7> binary_units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

/// The largest binary unit that `bytes` reaches, as a power of 1,024.
unsigned unit_reached(std::uint64_t bytes) {
    return static_cast<unsigned>(63 - std::countl_zero(bytes | 1)) / 10;
}

/// The largest unit of which `bytes` is a whole number of quarters.
unsigned unit_dividing(std::uint64_t bytes) {
    return static_cast<unsigned>(std::countr_zero(bytes) + 2) / 10;
}

/// `bytes` must be a whole number of quarters of the unit.
std::string exactly_in_unit(std::uint64_t bytes, unsigned unit) {
    constexpr std::array<std::string_view, 4> quarters{"", ".25", ".5", ".75"};
    return fmt::format("{}{} {}", format_count(bytes >> (10 * unit)),
                       quarters[unit == 0 ? 0 : (bytes >> (10 * unit - 2)) % 4], binary_units[unit]);
}

std::string short_label(std::uint64_t bytes) {
    const unsigned unit = unit_reached(bytes);
    return unit_dividing(bytes) >= unit ? exactly_in_unit(bytes, unit) : format_bytes(bytes);
}

bool ticks_crowd(std::span<const LegendTick> ticks) {
    const auto too_close = [](const LegendTick& a, const LegendTick& b) {
        return b.position - a.position < least_tick_gap;
    };
    return std::adjacent_find(ticks.begin(), ticks.end(), too_close) != ticks.end();
}

/// Steps of a tenth of the unit or less, where those suit the range: "1.35 MiB" reads better than "1,344 KiB".
std::vector<LegendTick> decimal_ticks(std::uint64_t least, std::uint64_t most, const BarPosition& position) {
    const unsigned unit = unit_reached(most);
    const double hundredth = std::ldexp(0.01, static_cast<int>(10 * unit));
    const double first = static_cast<double>(least) / hundredth;
    const double last = static_cast<double>(most) / hundredth;
    for (const int step : {1, 2, 5, 10}) {
        if (unit == 0 || last - first < 3 * step || last - first > 8 * step) continue;
        std::vector<LegendTick> ticks;
        for (int hundredths = step * static_cast<int>(std::ceil(first / step)); hundredths <= last;
             hundredths += step) {
            const auto bytes = std::clamp(static_cast<std::uint64_t>(std::round(hundredths * hundredth)), least, most);
            ticks.push_back({position(bytes),
                             fmt::format("{:.{}f} {}", hundredths / 100.0, step < 10 ? 2 : 1, binary_units[unit])});
        }
        if (!ticks_crowd(ticks)) return ticks;
    }
    return {};
}

}  // namespace

std::vector<LegendTick> even_ticks(std::uint64_t least, std::uint64_t most, const BarPosition& position) {
    if (std::vector<LegendTick> ticks = decimal_ticks(least, most, position); !ticks.empty()) return ticks;
    constexpr std::uint64_t most_steps = 6;
    for (std::uint64_t step = std::bit_ceil((most - least) / most_steps + 1);; step *= 2) {
        std::vector<LegendTick> ticks;
        for (std::uint64_t multiple = (least - 1) / step + 1; multiple <= most / step; ++multiple) {
            const std::uint64_t bytes = multiple * step;
            const unsigned unit = std::min(unit_reached(bytes), unit_dividing(step));
            ticks.push_back({position(bytes), exactly_in_unit(bytes, unit)});
        }
        if (!ticks_crowd(ticks)) return ticks;
    }
}

std::vector<LegendTick> power_ticks(std::uint64_t least, std::uint64_t most, const BarPosition& position) {
    if (most / least < 8) return even_ticks(least, most, position);
    for (unsigned stride = 1;; stride += stride < 5 ? 1 : 5) {
        std::vector<LegendTick> ticks;
        for (unsigned exponent = 0; exponent < 64; exponent += stride) {
            const std::uint64_t bytes = std::uint64_t{1} << exponent;
            if (least <= bytes && bytes <= most) ticks.push_back({position(bytes), short_label(bytes)});
        }
        if (!ticks_crowd(ticks)) return ticks;
    }
}

std::vector<LegendTick> value_ticks(std::span<const std::uint64_t> values, const BarPosition& position) {
    std::vector<std::uint64_t> kept;
    for (const std::uint64_t bytes : values) {
        const auto is_near = [&](std::uint64_t other) {
            return std::abs(position(other) - position(bytes)) < least_tick_gap;
        };
        if (std::none_of(kept.begin(), kept.end(), is_near)) kept.push_back(bytes);
    }
    std::sort(kept.begin(), kept.end());
    const auto look_alike = [](std::uint64_t a, std::uint64_t b) { return format_bytes(a) == format_bytes(b); };
    const bool needs_all_digits = std::adjacent_find(kept.begin(), kept.end(), look_alike) != kept.end();
    std::vector<LegendTick> ticks;
    ticks.reserve(kept.size());
    for (const std::uint64_t bytes : kept) {
        ticks.push_back({position(bytes), needs_all_digits ? exactly_in_unit(bytes, 0) : short_label(bytes)});
    }
    return ticks;
}

std::uint64_t roundest_between(std::uint64_t least, std::uint64_t most) {
    return most & ~(std::bit_floor((least - 1) ^ most) - 1);
}

}  // namespace a2ascope
