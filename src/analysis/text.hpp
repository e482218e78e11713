#pragma once

#include <string>
#include <string_view>

namespace a2ascope {

// Text in a profile is whatever bytes the job had for a name, and is trusted by nothing that shows it.

struct Character {
    char32_t code;
    std::string_view utf8;
};

/// Removes the first character from `text`, which must not be empty. A byte that is not valid UTF-8 gives U+FFFD.
Character take_character(std::string_view& text);

/// Whether a terminal would act on it rather than show it. That includes changes of writing direction.
bool is_control(char32_t code);

/// Valid UTF-8 on one line: tabs and line ends become spaces, and other control characters question marks.
std::string printable(std::string_view text);

}  // namespace a2ascope
