#include "analysis/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

namespace a2ascope {
namespace {

/// CIELAB's a* and b*.
using Chroma = std::complex<double>;

/// A Bézier curve, whose lack of corners keeps false bands out of a map. It stays inside sRGB.
Chroma chroma_at(double position) {
    std::array<Chroma, 7> points{{{-7, 46}, {4, 80}, {60, 70}, {80, 5}, {52, -40}, {34, -52}, {0, 0}}};
    for (std::size_t count = points.size() - 1; count > 0; --count) {
        for (std::size_t index = 0; index < count; ++index)
            points[index] += (points[index + 1] - points[index]) * position;
    }
    return points.front();
}

Colour srgb_channel(double light) {
    const double encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<Colour>(std::lround(255 * std::clamp(encoded, 0.0, 1.0)));
}

Colour srgb_of_lab(double lightness, Chroma chroma) {
    const auto expand = [](double t) { return t > 6.0 / 29 ? t * t * t : 108.0 / 841 * (t - 4.0 / 29); };
    const double level = (lightness + 16) / 116;
    const double x = 0.95047 * expand(level + chroma.real() / 500);
    const double y = expand(level);
    const double z = 1.08883 * expand(level - chroma.imag() / 200);
    return srgb_channel(3.2406 * x - 1.5372 * y - 0.4986 * z) << 16 |
           srgb_channel(-0.9689 * x + 1.8758 * y + 0.0415 * z) << 8 |
           srgb_channel(0.0557 * x - 0.2040 * y + 1.0570 * z);
}

std::vector<Colour> make_heat_palette() {
    constexpr double first_lightness = 92;  // Well below an empty cell's 100.
    std::vector<Colour> colours;
    for (std::size_t index = 0; index < palette_size; ++index) {
        const double position = static_cast<double>(index) / (palette_size - 1);
        colours.push_back(srgb_of_lab(first_lightness * (1 - position), chroma_at(position)));
    }
    return colours;
}

}  // namespace

const std::vector<Colour>& heat_palette() {
    static const std::vector<Colour> colours = make_heat_palette();
    return colours;
}

}  // namespace a2ascope
