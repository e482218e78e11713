#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace a2ascope {

/// The terminal columns that `text` takes, or more: combining marks count as one.
std::size_t display_width(std::string_view text);

/// `printable(text)`, with "..." in place of its middle if it is wider than `width`.
std::string shorten(std::string_view text, std::size_t width);

/// `printable(text)` in lines no wider than `width`, broken at spaces where it can be.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

}  // namespace a2ascope
