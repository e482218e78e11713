#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "picture/drawing.hpp"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace a2ascope {

/// The font that is built into the program. Its glyphs are not fitted to pixels, so text is as wide as in an SVG.
class Font {
public:
    Font();

    std::string family() const;
    double width(std::string_view text, double size) const;
    /// `printable(text)`, shortened in the middle if it is wider than `room`.
    std::string fitted(std::string_view text, double size, double room) const;

    /// Calls `cover(x, y, share)` for each pixel that the text covers a share of.
    void draw(const Text& text, const std::function<void(int, int, double)>& cover) const;

private:
    /// Calls `visit(glyph, offset)` for each character and returns the width, both in units of the text's size.
    double place_glyphs(std::string_view text, const std::function<void(unsigned, double)>& visit) const;

    std::shared_ptr<FT_LibraryRec_> library_;
    FT_FaceRec_* face_ = nullptr;  // The library owns it.
};

}  // namespace a2ascope
