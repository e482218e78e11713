#include "picture/font.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include <algorithm>
#include <cmath>

#include "analysis/text.hpp"
#include "model/error.hpp"
#include "present/columns.hpp"

namespace a2ascope {
namespace {

constexpr FT_Byte font_file[] = {
#include "font_bytes.inc"
};

void require_font(FT_Error error) {
    if (error != 0) throw Error("cannot use the built-in font: FreeType error " + std::to_string(error));
}

/// FreeType's lengths are in 64ths of a pixel.
FT_Pos in_64ths(double pixels) {
    return std::lround(64 * pixels);
}

}  // namespace

Font::Font() {
    FT_Library library = nullptr;
    require_font(FT_Init_FreeType(&library));
    library_.reset(library, FT_Done_FreeType);
    require_font(FT_New_Memory_Face(library, font_file, sizeof font_file, 0, &face_));
}

std::string Font::family() const {
    return face_->family_name != nullptr ? face_->family_name : "";
}

double Font::place_glyphs(std::string_view text, const std::function<void(unsigned, double)>& visit) const {
    const double em = face_->units_per_EM;
    double offset = 0;
    for (FT_UInt previous = 0; !text.empty();) {
        const FT_UInt glyph = FT_Get_Char_Index(face_, take_character(text).code);
        FT_Vector kerning{};
        FT_Fixed advance = 0;
        require_font(FT_Get_Kerning(face_, std::exchange(previous, glyph), glyph, FT_KERNING_UNSCALED, &kerning));
        require_font(FT_Get_Advance(face_, glyph, FT_LOAD_NO_SCALE, &advance));
        offset += static_cast<double>(kerning.x) / em;
        visit(glyph, offset);
        // An SVG's reader may have the character that this font lacks, and it may be a full square.
        offset += glyph == 0 ? 1 : static_cast<double>(advance) / em;
    }
    return offset;
}

double Font::width(std::string_view text, double size) const {
    return size * place_glyphs(text, [](unsigned, double) {});
}

std::string Font::fitted(std::string_view text, double size, double room) const {
    constexpr double narrowest_character = 0.2;
    auto columns = static_cast<std::size_t>(std::max(0.0, room / size / narrowest_character));
    const std::string longest = shorten(text, columns);
    std::string shortened = longest;
    while (columns > 0 && width(shortened, size) > room) shortened = shorten(longest, --columns);
    return shortened;
}

void Font::draw(const Text& text, const std::function<void(int, int, double)>& cover) const {
    constexpr FT_Fixed one = 0x10000;
    FT_Matrix turn = text.upwards ? FT_Matrix{0, -one, one, 0} : FT_Matrix{one, 0, 0, one};
    const double before = width(text.text, text.size) * static_cast<int>(text.anchor) / 2;
    require_font(FT_Set_Char_Size(face_, 0, in_64ths(text.size), 72, 72));
    place_glyphs(text.text, [&](unsigned glyph, double offset) {
        const double along = offset * text.size - before;
        const double x = text.upwards ? std::round(text.x) : text.x + along;
        const double y = text.upwards ? text.y - along : std::round(text.y);
        FT_Vector within_pixel{in_64ths(x - std::floor(x)), in_64ths(std::floor(y) - y)};
        FT_Set_Transform(face_, &turn, &within_pixel);
        require_font(FT_Load_Glyph(face_, glyph, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP));
        const FT_Bitmap& bitmap = face_->glyph->bitmap;
        const int left = static_cast<int>(std::floor(x)) + face_->glyph->bitmap_left;
        const int top = static_cast<int>(std::floor(y)) - face_->glyph->bitmap_top;
        for (int row = 0; row < static_cast<int>(bitmap.rows); ++row) {
            for (int column = 0; column < static_cast<int>(bitmap.width); ++column) {
                cover(left + column, top + row, bitmap.buffer[row * bitmap.pitch + column] / 255.0);
            }
        }
    });
}

}  // namespace a2ascope
