#pragma once

#include "picture/font.hpp"
#include "picture/png_writer.hpp"

namespace a2ascope {

void write_as_png(const Drawing& drawing, const Font& font, const ByteSink& sink);

}  // namespace a2ascope
