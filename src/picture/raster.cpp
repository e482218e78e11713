#include "picture/raster.hpp"

#include <algorithm>
#include <cmath>

namespace a2ascope {
namespace {

class Raster {
public:
    explicit Raster(const Area& bounds)
        : bounds_(bounds), pixels_(offset_of(bounds.left, bounds.bottom), empty_cell_colour) {}

    void blend(int x, int y, Colour colour, double opacity) {
        if (x < bounds_.left || x >= bounds_.right || y < bounds_.top || y >= bounds_.bottom) return;
        Colour& pixel = pixels_[offset_of(x, y)];
        Colour mixed = 0;
        for (const int shift : {16, 8, 0}) {
            const double channel = (pixel >> shift & 0xff) * (1 - opacity) + (colour >> shift & 0xff) * opacity;
            mixed |= static_cast<Colour>(std::lround(channel)) << shift;
        }
        pixel = mixed;
    }

    void fill(const Area& area, Colour colour, double opacity) {
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) blend(x, y, colour, opacity);
        }
    }

    /// The image must lie within the bounds.
    void paste(const Image& image) {
        for (int y = 0; y < image.area.height(); ++y) {
            std::ranges::copy(image.line(y), &pixels_[offset_of(image.area.left, image.area.top + y)]);
        }
    }

    std::span<const Colour> line(int y) const {
        return {&pixels_[offset_of(bounds_.left, bounds_.top + y)], static_cast<std::size_t>(bounds_.width())};
    }

private:
    std::size_t offset_of(int x, int y) const {
        return static_cast<std::size_t>(std::int64_t{y - bounds_.top} * bounds_.width() + (x - bounds_.left));
    }

    Area bounds_;
    std::vector<Colour> pixels_;
};

}  // namespace

void write_as_png(const Drawing& drawing, const Font& font, const ByteSink& sink) {
    Raster raster(drawing.bounds);
    for (const Image& image : drawing.images) raster.paste(image);
    for (const Boxes& boxes : drawing.boxes) {
        for (const Area& area : boxes.areas) raster.fill(area, boxes.colour, boxes.opacity);
    }
    for (const Text& text : drawing.texts) {
        font.draw(text, [&](int x, int y, double share) { raster.blend(x, y, text.colour, share); });
    }
    write_png({drawing.bounds, [&](int y) { return raster.line(y); }}, sink);
}

}  // namespace a2ascope
