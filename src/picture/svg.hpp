#pragma once

#include "picture/png_writer.hpp"

namespace a2ascope {

/// Texts stay text and boxes become paths. Images are embedded as PNG, where a rectangle for each cell would take
/// megabytes and show seams.
void write_as_svg(const Drawing& drawing, const ByteSink& sink);

}  // namespace a2ascope
