#include "picture/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/amounts.hpp"
#include "analysis/text.hpp"
#include "picture/axes.hpp"

namespace a2ascope {
namespace {

constexpr double ems_per_map = 44;
constexpr double small_ems = 0.9;
constexpr Colour cell_gap_colour = 0xd0d5db;
constexpr Colour total_bar_colour = 0xaab5c2;
// Where the two lines over the totals and the legend are.
constexpr double heading_ems = -2.4;
constexpr double subheading_ems = -1.2;

/// `colours` has lines of `columns`, top first, which are stretched over `area`.
Image stretched_image(const Area& area, std::vector<Colour> colours, std::size_t columns) {
    const auto width = static_cast<std::size_t>(area.width());
    const auto height = static_cast<std::size_t>(area.height());
    return {area, [=, colours = std::move(colours), pixels = std::vector<Colour>(width)](int y) mutable {
                const std::size_t row = static_cast<std::size_t>(y) * (colours.size() / columns) / height;
                for (std::size_t x = 0; x < width; ++x) pixels[x] = colours[row * columns + x * columns / width];
                return std::span<const Colour>(pixels);
            }};
}

Colour legible_on(Colour colour) {
    const unsigned luma = 30 * (colour >> 16) + 59 * (colour >> 8 & 0xff) + 11 * (colour & 0xff);
    return luma > 100 * 140 ? ink_colour : empty_cell_colour;
}

/// Parts large cells with faint lines, which a uniform map needs to show that it has cells.
void draw_cell_gaps(Sheet& sheet, const Grid& grid) {
    Boxes gaps{cell_gap_colour, 0.6};
    for (const Axis axis : {Axis::senders, Axis::receivers}) {
        for (int edge = grid.cell_pixels; edge < grid.side(); edge += grid.cell_pixels) {
            gaps.areas.push_back(area_on(axis, edge, edge + sheet.line_pixels(), 0, grid.side()));
        }
    }
    sheet.add(std::move(gaps));
}

bool fits_cell(const Sheet& sheet, const Grid& grid, std::string_view label) {
    return grid.cell_pixels >= sheet.width(label, small_ems) + 0.6 * sheet.em();
}

std::string all_digits(std::uint64_t bytes) {
    return format_count(bytes) + " B";
}

/// Whether three digits would make cells of different colours read alike, and all digits fit.
bool takes_all_digits(const Sheet& sheet, const Grid& grid, const ColourScale& scale,
                      std::span<const std::uint64_t> values) {
    std::map<std::string, Colour> colour_of_label;
    const auto reads_as_another = [&](std::uint64_t bytes) {
        return colour_of_label.try_emplace(format_bytes(bytes), scale.colour_of(bytes)).first->second !=
               scale.colour_of(bytes);
    };
    return std::ranges::all_of(values,
                               [&](std::uint64_t bytes) { return fits_cell(sheet, grid, all_digits(bytes)); }) &&
           std::ranges::any_of(values, reads_as_another);
}

void draw_cells(Sheet& sheet, const Grid& grid, const Figure& figure, std::span<const std::uint64_t> values) {
    const bool has_room_for_values = fits_cell(sheet, grid, "8.88 MiB");
    const auto label =
        has_room_for_values && takes_all_digits(sheet, grid, figure.scale, values) ? all_digits : format_bytes;
    std::vector<Colour> colours;
    colours.reserve(values.size());
    for (std::uint32_t y = 0; y < grid.cells; ++y) {
        for (std::uint32_t x = 0; x < grid.cells; ++x) {
            const std::uint64_t bytes = values[std::size_t{x} * grid.cells + y];
            colours.push_back(figure.scale.colour_of(bytes));
            if (!has_room_for_values || bytes == 0) continue;
            sheet.write({label(bytes), grid.centre(x), grid.centre(y), small_ems, legible_on(colours.back()),
                         TextAnchor::middle});
        }
    }
    const Area area{0, 0, grid.side(), grid.side()};
    sheet.add(stretched_image(area, std::move(colours), grid.cells));
    if (grid.cell_pixels >= sheet.em()) draw_cell_gaps(sheet, grid);
    sheet.frame(area);
}

/// Bars that grow away from the map, below it for senders and to its right for receivers. A line marks the largest.
void draw_totals(Sheet& sheet, const Grid& grid, Axis axis, std::span<const std::uint64_t> totals) {
    const std::uint64_t most = *std::ranges::max_element(totals);
    const int base = grid.side() + sheet.pixels(0.5);
    const int length = sheet.pixels(4.5);
    const int gap = grid.cell_pixels >= sheet.em() / 2 ? std::max(1, grid.cell_pixels / 8) : 0;
    Boxes bars{total_bar_colour};
    for (int begin = 0; !totals.empty(); begin += grid.cell_pixels) {
        const std::span<const std::uint64_t> of_cell =
            totals.first(std::min<std::size_t>(grid.pairs_per_side, totals.size()));
        totals = totals.subspan(of_cell.size());
        const auto reach = static_cast<int>(std::ceil(length * ratio(*std::ranges::max_element(of_cell), most)));
        if (reach > 0)
            bars.areas.push_back(area_on(axis, begin + gap, begin + grid.cell_pixels - gap, base, base + reach));
    }
    sheet.add(std::move(bars));

    const int line = sheet.line_pixels();
    const int tick = -sheet.pixels(0.35);
    const int far = base + length;
    sheet.add({.colour = soft_ink_colour,
               .areas = {area_on(axis, tick, grid.side(), base - line, base), area_on(axis, tick, 0, far - line, far),
                         area_on(axis, -line, 0, base, far)}});
    const double em = sheet.em();
    const std::string largest = most > 0 ? format_bytes(most) : "";
    if (axis == Axis::senders) {
        sheet.write({"Sent", -0.6 * em, (base + far) / 2.0, 1, ink_colour, TextAnchor::end});
        sheet.write({largest, -0.6 * em, static_cast<double>(far), small_ems, soft_ink_colour, TextAnchor::end});
    } else {
        sheet.write({"Received", static_cast<double>(far), heading_ems * em, 1, ink_colour, TextAnchor::end});
        sheet.write(
            {largest, static_cast<double>(far), subheading_ems * em, small_ems, soft_ink_colour, TextAnchor::end});
    }
}

/// To the right of everything so far, with the largest values at the top and an empty cell at the bottom.
void draw_legend(Sheet& sheet, const Grid& grid, const Figure& figure, bool is_empty) {
    const double em = sheet.em();
    const int left = sheet.bounds().right + sheet.pixels(2);
    const int width = sheet.pixels(1.2);
    const double label_x = left + width + 0.6 * em;
    sheet.write({"Bytes", static_cast<double>(left), heading_ems * em, 1, ink_colour});
    const bool has_scale = !is_empty && figure.scale.colours.size() > 1;
    sheet.write({has_scale ? printable(figure.caption.scale) : "", static_cast<double>(left), subheading_ems * em,
                 small_ems, soft_ink_colour});

    int top = 0;
    if (!is_empty) {
        const std::vector<Colour>& colours = figure.scale.colours;
        const int length =
            has_scale ? std::min(grid.side() - 2 * width, 3 * width * static_cast<int>(colours.size())) : width;
        const Area bar{left, 0, left + width, length};
        sheet.add(stretched_image(bar, {colours.rbegin(), colours.rend()}, 1));
        sheet.frame(bar);
        Boxes ticks{soft_ink_colour};
        for (const LegendTick& tick : figure.scale.ticks) {
            const double y = (1 - tick.position) * length;
            const auto begin = static_cast<int>(std::lround(y - tick.position * sheet.line_pixels()));
            ticks.areas.push_back({bar.right, begin, bar.right + sheet.pixels(0.35), begin + sheet.line_pixels()});
            sheet.write({tick.label, label_x, y, 1, ink_colour});
        }
        sheet.add(std::move(ticks));
        top = length + width;
    }
    sheet.frame({left, top, left + width, top + width});
    sheet.write({"none", label_x, top + width / 2.0, 1, ink_colour});
}

/// What a reader could not tell from the picture.
std::vector<std::string> figure_notes(const Sheet& sheet, const Grid& grid, const Figure& figure, bool is_empty) {
    std::vector<std::string> notes = figure.caption.notes;
    if (is_empty) notes.emplace_back("No bytes were sent.");
    if (grid.pairs_per_side > 1) {
        notes.push_back(
            fmt::format("Each cell shows the largest of {0} × {0} pairs, and each bar the largest of {0} totals.",
                        format_count(grid.pairs_per_side)));
    }
    if (!figure.map.is_by_host() && !has_room_for_hosts(sheet, grid, figure.map)) {
        notes.emplace_back("Hosts change too often along the axes to be marked.");
    }
    return notes;
}

void draw_caption(Sheet& sheet, const Caption& caption, const std::vector<std::string>& notes) {
    const Area body = sheet.bounds();
    const double em = sheet.em();
    const auto write_line = [&](const std::string& text, double y, double ems, Colour colour) {
        sheet.write({sheet.fitted(text, body.width(), ems), static_cast<double>(body.left), y, ems, colour});
    };
    double y = body.top - (0.2 + 1.35 * static_cast<double>(caption.details.size() + 1)) * em;
    write_line(caption.title, y - 0.45 * em, 1.6, ink_colour);
    for (const std::string& line : caption.details) write_line(line, y += 1.35 * em, 1, soft_ink_colour);
    y = body.bottom + 0.2 * em;
    for (const std::string& note : notes) write_line(note, y += 1.25 * em, small_ems, soft_ink_colour);
}

}  // namespace

Drawing lay_out(const Figure& figure, const Font& font) {
    const Grid grid(figure.map.size(), figure.map_pixels);
    const MapTotals totals = map_totals(figure.map);
    const bool is_empty = figure.map.is_empty();
    Sheet sheet(font, grid.side() / ems_per_map);
    const std::vector<std::uint64_t> values = largest_pairs(figure.map, {0, 0, grid.cells, grid.pairs_per_side});
    draw_cells(sheet, grid, figure, values);
    draw_axes(sheet, grid, figure.map, figure.hosts, values);
    draw_totals(sheet, grid, Axis::senders, totals.sent);
    draw_totals(sheet, grid, Axis::receivers, totals.received);
    draw_legend(sheet, grid, figure, is_empty);
    draw_caption(sheet, figure.caption, figure_notes(sheet, grid, figure, is_empty));
    return sheet.finish(printable(figure.caption.title));
}

}  // namespace a2ascope
