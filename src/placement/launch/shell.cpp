#include "placement/launch/shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "analysis/text.hpp"

namespace a2ascope {

std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string::npos;
    };
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, is_plain)) return std::string(word);

    const bool needs_escapes = printable(word) != word;
    std::string quoted = needs_escapes ? "$'" : "'";
    for (const char character : word) {
        const auto byte = static_cast<unsigned char>(character);
        if (needs_escapes && !is_plain(byte)) {
            quoted += fmt::format("\\{:03o}", byte);
        } else if (character == '\'') {
            quoted += "'\\''";
        } else {
            quoted += character;
        }
    }
    return quoted + "'";
}

}  // namespace a2ascope
