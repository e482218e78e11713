#pragma once

#include <cstdint>
#include <string_view>

#include "picture/font.hpp"

namespace a2ascope {

inline constexpr Colour ink_colour = 0x1f2328;
inline constexpr Colour soft_ink_colour = 0x59636e;

/// How a map's places become pixels.
struct Grid {
    std::uint32_t pairs_per_side = 1;
    std::uint32_t cells = 0;
    int cell_pixels = 1;

    Grid(std::uint32_t places, int wanted_pixels);

    int side() const { return static_cast<int>(cells) * cell_pixels; }
    double place_pixels() const { return static_cast<double>(cell_pixels) / pairs_per_side; }
    /// Where `place` begins.
    int edge(std::uint32_t place) const { return static_cast<int>(place * place_pixels()); }
    double centre(std::uint32_t place) const { return (place + 0.5) * place_pixels(); }
};

/// A figure is alike along both axes, so its parts are placed by how far *along* an axis and *across* it they are.
enum class Axis : std::uint8_t { senders, receivers };

inline Area area_on(Axis axis, int along_begin, int along_end, int across_begin, int across_end) {
    return axis == Axis::senders ? Area{along_begin, across_begin, along_end, across_end}
                                 : Area{across_begin, along_begin, across_end, along_end};
}

/// A drawing that grows around what is put on it. Lengths follow the size of ordinary text, the *em*.
class Sheet {
public:
    Sheet(const Font& font, double em) : font_(font), em_(em) {}

    double em() const { return em_; }
    /// At least one pixel.
    int pixels(double ems) const;
    int line_pixels() const { return pixels(0.06); }
    const Area& bounds() const { return drawing_.bounds; }

    double width(std::string_view text, double ems = 1) const { return font_.width(text, ems * em_); }
    std::string fitted(std::string_view text, double room, double ems = 1) const {
        return font_.fitted(text, ems * em_, room);
    }

    void add(Image image);
    void add(Boxes boxes);
    /// A line around the outside of `area`.
    void frame(const Area& area);
    /// Unlike in a drawing, the text's size is in ems, and its anchor is halfway up its digits.
    void write(Text text);

    Drawing finish(std::string title);

private:
    void include(const Area& area);

    const Font& font_;
    double em_;
    Drawing drawing_;
};

}  // namespace a2ascope
