#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "analysis/text.hpp"
#include "model/ascii.hpp"

namespace a2ascope {

/// What a shell reads as this one word, for a person to copy. It is on one line and has no control characters.
inline std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string::npos;
    };
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, is_plain)) return std::string(word);
    if (printable(word) == word) return single_quoted(word);

    std::string escaped = "$'";
    for (const char character : word) {
        const auto byte = static_cast<unsigned char>(character);
        escaped += is_plain(byte) ? std::string(1, character) : fmt::format("\\{:03o}", byte);
    }
    return escaped + "'";
}

}  // namespace a2ascope
