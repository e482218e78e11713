#include "picture/svg.hpp"

#include <fmt/core.h>

#include <array>

#include "analysis/text.hpp"
#include "picture/base64.hpp"

namespace a2ascope {
namespace {

std::string xml_text(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (is_control(character.code) || character.code == 0xfffe || character.code == 0xffff) {
            escaped += '?';  // XML has no way to write most of these.
        } else if (character.utf8.find_first_of("<>&\"'") == 0) {
            escaped += fmt::format("&#{};", static_cast<unsigned>(character.code));
        } else {
            escaped += character.utf8;
        }
    }
    return escaped;
}

std::string svg_position(const Area& area) {
    return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", area.left, area.top, area.width(), area.height());
}

void write_svg_image(const Image& image, const ByteSink& sink) {
    // The attribute is for programs that know only SVG 1.1.
    sink(fmt::format(R"(<image {} image-rendering="optimizeSpeed" style="image-rendering:pixelated" )"
                     R"(xlink:href="data:image/png;base64,)",
                     svg_position(image.area)));
    std::string pending;
    write_png(image, [&](std::string_view bytes) {
        pending += bytes;
        const std::size_t whole_groups = pending.size() / 3 * 3;
        sink(base64(std::string_view(pending).substr(0, whole_groups)));
        pending.erase(0, whole_groups);
    });
    sink(base64(pending) + "\"/>\n");
}

void write_svg_boxes(const Boxes& boxes, const ByteSink& sink) {
    if (boxes.areas.empty()) return;
    sink(fmt::format(R"(<path fill="#{:06x}" fill-opacity="{}" d=")", boxes.colour, boxes.opacity));
    for (const Area& area : boxes.areas) {
        sink(fmt::format("M{} {}H{}V{}H{}z", area.left, area.top, area.right, area.bottom, area.left));
    }
    sink("\"/>\n");
}

void write_svg_text(const Text& text, const ByteSink& sink) {
    constexpr std::array<std::string_view, 3> anchors{"start", "middle", "end"};
    const std::string position =
        text.upwards ? fmt::format(R"svg(transform="translate({:.1f} {:.1f}) rotate(-90)")svg", text.x, text.y)
                     : fmt::format(R"(x="{:.1f}" y="{:.1f}")", text.x, text.y);
    sink(fmt::format("<text {} font-size=\"{:.1f}\" fill=\"#{:06x}\" text-anchor=\"{}\">{}</text>\n", position,
                     text.size, text.colour, anchors[static_cast<std::size_t>(text.anchor)], xml_text(text.text)));
}

}  // namespace

void write_as_svg(const Drawing& drawing, const ByteSink& sink) {
    const Area& bounds = drawing.bounds;
    sink(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{0}" height="{1}" viewBox="{2} {3} {0} {1}">
)",
                     bounds.width(), bounds.height(), bounds.left, bounds.top));
    if (!drawing.title.empty()) sink(fmt::format("<title>{}</title>\n", xml_text(drawing.title)));
    sink(fmt::format("<rect {} fill=\"#ffffff\"/>\n", svg_position(bounds)));
    for (const Image& image : drawing.images) write_svg_image(image, sink);
    for (const Boxes& boxes : drawing.boxes) write_svg_boxes(boxes, sink);
    if (!drawing.texts.empty()) {
        sink(fmt::format("<g font-family=\"'{}', Arial, Helvetica, sans-serif\">\n", xml_text(drawing.font_family)));
        for (const Text& text : drawing.texts) write_svg_text(text, sink);
        sink("</g>\n");
    }
    sink("</svg>\n");
}

}  // namespace a2ascope
