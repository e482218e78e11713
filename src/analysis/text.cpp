#include "analysis/text.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace a2ascope {
namespace {

/// The character that `text` starts with, if that is the shortest encoding of one; otherwise its `utf8` is empty.
Character decode(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    if (lead < 0x80) return {lead, text.substr(0, 1)};
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return {};
    char32_t code = lead & (0x7fU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return {};
        code = code << 6 | (static_cast<std::uint8_t>(byte) & 0x3fU);
    }
    constexpr std::array<char32_t, 5> lowest_by_length{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < lowest_by_length[length] || code > 0x10ffff || is_surrogate) return {};
    return {code, text.substr(0, length)};
}

}  // namespace

Character take_character(std::string_view& text) {
    const Character character = decode(text);
    text.remove_prefix(character.utf8.empty() ? 1 : character.utf8.size());
    return character.utf8.empty() ? Character{0xfffd, "\xef\xbf\xbd"} : character;
}

bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (!is_control(character.code)) {
            result += character.utf8;
        } else {
            result += character.code >= '\t' && character.code <= '\r' ? ' ' : '?';
        }
    }
    return result;
}

}  // namespace a2ascope
