#pragma once

#include <functional>
#include <string_view>

#include "picture/drawing.hpp"

namespace a2ascope {

using ByteSink = std::function<void(std::string_view)>;

/// As 8-bit RGB, a line at a time. It reads a copy of `image`, which can therefore be written again.
void write_png(Image image, const ByteSink& sink);

}  // namespace a2ascope
