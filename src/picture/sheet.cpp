#include "picture/sheet.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace a2ascope {

Grid::Grid(std::uint32_t places, int wanted_pixels) {
    const auto wanted = static_cast<std::uint32_t>(wanted_pixels);
    // A combined cell is at least three pixels wide, so that one alone can be seen.
    if (places > wanted) pairs_per_side = std::bit_ceil((places - 1) / (wanted / 3) + 1);
    cells = (places - 1) / pairs_per_side + 1;
    cell_pixels = static_cast<int>((wanted + cells / 2) / cells);
}

int Sheet::pixels(double ems) const {
    return std::max(1, static_cast<int>(std::lround(ems * em_)));
}

void Sheet::add(Image image) {
    include(image.area);
    drawing_.images.push_back(std::move(image));
}

void Sheet::add(Boxes boxes) {
    for (const Area& area : boxes.areas) include(area);
    drawing_.boxes.push_back(std::move(boxes));
}

void Sheet::frame(const Area& area) {
    const int line = line_pixels();
    add({.colour = soft_ink_colour,
         .areas = {{area.left - line, area.top - line, area.right + line, area.top},
                   {area.left - line, area.bottom, area.right + line, area.bottom + line},
                   {area.left - line, area.top, area.left, area.bottom},
                   {area.right, area.top, area.right + line, area.bottom}}});
}

void Sheet::write(Text text) {
    if (text.text.empty()) return;
    text.size *= em_;
    const double length = font_.width(text.text, text.size);
    const double before = length * static_cast<int>(text.anchor) / 2;
    const double begin = text.upwards ? text.y + before - length : text.x - before;
    double& across = text.upwards ? text.x : text.y;
    const auto whole = [](double position) { return static_cast<int>(std::lround(position)); };
    include(area_on(text.upwards ? Axis::receivers : Axis::senders, whole(begin), whole(begin + length),
                    whole(across - 0.55 * text.size), whole(across + 0.55 * text.size)));
    across += 0.35 * text.size;
    drawing_.texts.push_back(std::move(text));
}

Drawing Sheet::finish(std::string title) {
    const int margin = pixels(1);
    include({bounds().left - margin, bounds().top - margin, bounds().right + margin, bounds().bottom + margin});
    drawing_.title = std::move(title);
    drawing_.font_family = font_.family();
    return std::move(drawing_);
}

void Sheet::include(const Area& area) {
    Area& all = drawing_.bounds;
    all = {std::min(all.left, area.left), std::min(all.top, area.top), std::max(all.right, area.right),
           std::max(all.bottom, area.bottom)};
}

}  // namespace a2ascope
