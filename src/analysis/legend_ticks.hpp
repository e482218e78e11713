#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "analysis/colour_scale.hpp"

namespace a2ascope {

/// No two ticks are closer than this part of the bar.
inline constexpr double least_tick_gap = 0.11;

/// Where a value lies on a legend's bar.
using BarPosition = std::function<double(std::uint64_t)>;

/// Round numbers in equal steps, from `least` to `most`.
std::vector<LegendTick> even_ticks(std::uint64_t least, std::uint64_t most, const BarPosition& position);
/// Powers of two, or `even_ticks` if the range holds few of them.
std::vector<LegendTick> power_ticks(std::uint64_t least, std::uint64_t most, const BarPosition& position);
/// A tick for each of `values` that does not crowd one before it, with labels that tell them apart.
std::vector<LegendTick> value_ticks(std::span<const std::uint64_t> values, const BarPosition& position);

/// The number from `least` to `most` that the highest power of two divides.
std::uint64_t roundest_between(std::uint64_t least, std::uint64_t most);

}  // namespace a2ascope
