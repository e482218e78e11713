#include "present/columns.hpp"

#include <algorithm>
#include <array>

#include "analysis/text.hpp"

namespace a2ascope {
namespace {

constexpr std::string_view ellipsis = "...";

/// wcwidth would depend on the locale, which is often "C" on a cluster. These blocks hold the wide characters of East
/// Asian scripts and the emoji.
std::size_t character_width(char32_t code) {
    using Block = std::pair<char32_t, char32_t>;
    constexpr std::array wide{Block{0x1100, 0x115f}, Block{0x231a, 0x23ff}, Block{0x25fd, 0x27bf},
                              Block{0x2b1b, 0x2b55}, Block{0x2e80, 0xa4cf}, Block{0xa960, 0xa97f},
                              Block{0xac00, 0xd7a3}, Block{0xf900, 0xfaff}, Block{0xfe10, 0xfe6f},
                              Block{0xff00, 0xff60}, Block{0xffe0, 0xffe6}, Block{0x16fe0, 0x3fffd}};
    const auto holds = [code](const Block& block) { return code >= block.first && code <= block.second; };
    return code >= wide.front().first && std::any_of(wide.begin(), wide.end(), holds) ? 2 : 1;
}

/// The longest start of `text` that fits.
std::string_view head(std::string_view text, std::size_t width) {
    std::size_t used = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t offset = text.size() - rest.size();
        used += character_width(take_character(rest).code);
        if (used > width) return text.substr(0, offset);
    }
    return text;
}

/// The longest end of `text` that fits.
std::string_view tail(std::string_view text, std::size_t width) {
    for (std::size_t left = display_width(text); left > width;) left -= character_width(take_character(text).code);
    return text;
}

}  // namespace

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) width += character_width(take_character(text).code);
    return width;
}

std::string shorten(std::string_view text, std::size_t width) {
    std::string clean = printable(text);
    if (display_width(clean) <= width) return clean;
    if (width <= ellipsis.size()) return std::string(head(clean, width));
    const std::size_t kept = width - ellipsis.size();
    return std::string(head(clean, kept / 2)).append(ellipsis).append(tail(clean, kept - kept / 2));
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
    const std::string clean = printable(text);
    std::vector<std::string> lines;
    for (std::string_view rest = clean; !rest.empty();) {
        std::size_t length = head(rest, std::max<std::size_t>(width, 2)).size();
        const std::size_t space = rest.rfind(' ', length);
        if (length < rest.size() && space != std::string_view::npos && space > 0) length = space;
        lines.emplace_back(rest.substr(0, length));
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ', length)));
    }
    return lines;
}

}  // namespace a2ascope
