#pragma once

#include <string>
#include <string_view>

namespace a2ascope {

/// What a shell reads as this one word. It is on one line and has no control characters.
std::string shell_word(std::string_view word);

}  // namespace a2ascope
