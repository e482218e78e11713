#pragma once

#include <functional>
#include <string_view>

#include "picture/drawing.hpp"

namespace a2ascope {

using ByteSink = std::function<void(std::string_view)>;

/// As 8-bit RGB, a line at a time.
void write_png(const Image& image, const ByteSink& sink);

}  // namespace a2ascope
