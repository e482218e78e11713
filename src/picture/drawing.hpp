#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/colour_scale.hpp"

namespace a2ascope {

/// Whole pixels, with Y growing downwards. The right and bottom are just outside it.
struct Area {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
};

struct Image {
    Area area;
    /// The pixels of a line. It is asked for each once, from 0 up, so an image can be drawn only once.
    std::function<std::span<const Colour>(int y)> line;
};

/// Rectangles of one colour.
struct Boxes {
    Colour colour = 0;
    double opacity = 1;
    std::vector<Area> areas = {};
};

enum class TextAnchor : std::uint8_t { start, middle, end };

struct Text {
    std::string text;  ///< As `printable` leaves it.
    double x = 0;      ///< Of the anchor, which is on the baseline.
    double y = 0;
    double size = 0;
    Colour colour = 0;
    TextAnchor anchor = TextAnchor::start;
    bool upwards = false;  ///< Turned to read from bottom to top.
};

/// A picture as both formats draw it: on white, the images, then the boxes, then the texts.
struct Drawing {
    Area bounds;
    std::vector<Image> images = {};
    std::vector<Boxes> boxes = {};
    std::vector<Text> texts = {};
    std::string title = {};
    std::string font_family = {};
};

}  // namespace a2ascope
