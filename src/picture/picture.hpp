#pragma once

#include <cstdint>
#include <filesystem>

#include "picture/figure.hpp"
#include "picture/png_writer.hpp"

namespace a2ascope {

enum class PictureFormat : std::uint8_t { png, svg };

/// By the extension, in any case. Throws `Error` for another.
PictureFormat picture_format(const std::filesystem::path& path);

void write_figure(const Figure& figure, PictureFormat format, const ByteSink& sink);

/// A gigapixel, which few programs can open.
inline constexpr std::uint32_t max_cells_only_side = 32768;

/// A pixel for each cell and nothing else, in memory that grows only with the side.
void write_cells(const HeatMap& map, const ColourScale& scale, PictureFormat format, const ByteSink& sink);

}  // namespace a2ascope
