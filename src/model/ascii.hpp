#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// For words that people type. These ignore the locale, which inside an application is not ours.

namespace a2ascope {

inline constexpr std::string_view white_space = " \t\n\v\f\r";

constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = lower_case(letter);
    return lower;
}

/// Without white space at either end.
constexpr std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(white_space)));
    return text.substr(0, text.find_last_not_of(white_space) + 1);
}

/// Without any white space, and in lower case: "1 KiB" gives "1kib".
inline std::string squeezed_lower_case(std::string_view text) {
    std::string word = lower_case(text);
    std::erase_if(word, [](char letter) { return white_space.find(letter) != std::string_view::npos; });
    return word;
}

/// What any POSIX shell reads as this one word, whatever it holds.
inline std::string single_quoted(std::string_view text) {
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
    return quoted + "'";
}

}  // namespace a2ascope
