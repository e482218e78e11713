#pragma once

#include <cstddef>
#include <vector>

#include "analysis/colour_scale.hpp"

namespace a2ascope {

inline constexpr std::size_t palette_size = 256;

/// From pale yellow through orange, red and purple to black, in equal steps of CIELAB lightness. Lightness alone gives
/// the order, so it holds in grey and for colour-blind readers.
const std::vector<Colour>& heat_palette();

}  // namespace a2ascope
