#include "picture/axes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace a2ascope {
namespace {

constexpr double host_name_ems = 0.9;
constexpr Colour host_line_colour = 0x2f9fc4;  // A hue that no scale has.
constexpr std::size_t most_bold_host_lines = 16;

struct AxisLabel {
    double along;
    std::string text;
};

/// At least `least`, and in step with stretches of `period` places if that takes no more than twice as much.
std::uint32_t label_step(std::uint32_t least, std::uint32_t period) {
    const auto is_round = [](std::uint32_t step) { return step % 4 == 0 || step % 5 == 0 || step <= 2; };
    for (std::uint32_t step = least; period > 1 && step <= 2 * least; ++step) {
        if (step == period || (is_round(step) && period % step == 0)) return step;
        if (step % period == 0 && std::has_single_bit(step / period)) return step;
    }
    for (std::uint32_t decade = 1;; decade *= 10) {
        for (const std::uint32_t digit : {1U, 2U, 5U}) {
            if (digit * decade >= least) return digit * decade;
        }
    }
}

class AxisPainter {
public:
    AxisPainter(Sheet& sheet, const Grid& grid, const HeatMap& map, const HostMap& hosts)
        : sheet_(sheet), grid_(grid), map_(map), names_(short_host_names(hosts)) {}

    void draw(Axis axis) {
        if (map_.is_by_host()) {
            draw_host_labels(axis);
        } else {
            draw_labels(axis, rank_labels(), false);
            if (!names_.empty() && has_room_for_hosts(sheet_, grid_, map_)) draw_host_band(axis);
        }
        const std::string role = axis == Axis::senders ? "Sender" : "Receiver";
        write_along(axis, {grid_.side() / 2.0, role + (map_.is_by_host() ? " host" : " rank")},
                    outer_edge(axis) - 1.1 * sheet_.em(), 1.1, ink_colour);
    }

private:
    int outer_edge(Axis axis) const { return axis == Axis::senders ? sheet_.bounds().top : sheet_.bounds().left; }

    std::string host_name(std::uint32_t host, double ems) const {
        return host == no_id ? "unknown" : sheet_.fitted(names_[host], 10 * sheet_.em(), ems);
    }

    std::uint32_t places_in(double pixels) const {
        return static_cast<std::uint32_t>(std::ceil(pixels / grid_.place_pixels()));
    }

    std::vector<AxisLabel> rank_labels() const {
        const double room = sheet_.width(std::to_string(map_.ranks.back())) + 1.5 * sheet_.em();
        const std::uint32_t first_stretch = map_.hosts.front().end;
        const std::uint32_t step = label_step(places_in(room), first_stretch > 1 ? first_stretch : map_.size());
        std::vector<AxisLabel> labels;
        for (std::uint32_t place = 0; place < map_.size(); place += step) {
            labels.push_back({grid_.centre(place), std::to_string(map_.ranks[place])});
        }
        return labels;
    }

    void draw_host_labels(Axis axis) {
        const std::uint32_t step = label_step(places_in(1.4 * sheet_.em()), map_.size());
        std::vector<AxisLabel> labels;
        double widest = 0;
        for (std::uint32_t place = 0; place < map_.size(); place += step) {
            labels.push_back({grid_.centre(place), host_name(map_.hosts[place].host, 1)});
            widest = std::max(widest, sheet_.width(labels.back().text));
        }
        draw_labels(axis, labels, widest + sheet_.em() > step * grid_.place_pixels());
    }

    /// With ticks. Those of the senders are turned upwards if they `are_long`.
    void draw_labels(Axis axis, const std::vector<AxisLabel>& labels, bool are_long) {
        const int line = sheet_.line_pixels();
        const double near = -0.6 * sheet_.em();
        Boxes ticks{soft_ink_colour};
        for (const auto& [along, text] : labels) {
            const auto begin = static_cast<int>(along - line / 2.0);
            ticks.areas.push_back(area_on(axis, begin, begin + line, -sheet_.pixels(0.35), 0));
            if (axis == Axis::receivers) {
                sheet_.write({text, near, along, 1, ink_colour, TextAnchor::end});
            } else if (are_long) {
                sheet_.write({text, along, near, 1, ink_colour, TextAnchor::start, true});
            } else {
                sheet_.write({text, along, near - 0.4 * sheet_.em(), 1, ink_colour, TextAnchor::middle});
            }
        }
        sheet_.add(std::move(ticks));
    }

    /// A bar for each stretch of ranks, and a name for every so many. The named ones are darker.
    void draw_host_band(Axis axis) {
        std::vector<AxisLabel> labels;
        double widest = 0;
        for (const HostSpan& span : map_.hosts) {
            labels.push_back(
                {(grid_.edge(span.begin) + grid_.edge(span.end)) / 2.0, host_name(span.host, host_name_ems)});
            widest = std::max(widest, sheet_.width(labels.back().text, host_name_ems));
        }
        const int inner = outer_edge(axis) - sheet_.pixels(0.3);
        const int outer = inner - sheet_.pixels(0.16);
        const int gap = sheet_.pixels(0.1);
        Boxes named{soft_ink_colour};
        Boxes unnamed{soft_ink_colour, 0.3};
        double free_from = 0;
        for (std::size_t index = 0; index < labels.size(); ++index) {
            labels[index].along = std::clamp(labels[index].along, widest / 2, grid_.side() - widest / 2);
            const bool is_named = labels[index].along >= free_from;
            if (is_named) {
                write_along(axis, labels[index], outer - 0.7 * sheet_.em(), host_name_ems, soft_ink_colour);
                free_from = labels[index].along + widest + 0.7 * sheet_.em();
            }
            const int begin = grid_.edge(map_.hosts[index].begin) + gap;
            const int end = std::max(grid_.edge(map_.hosts[index].end) - gap, begin + 1);
            (is_named ? named : unnamed).areas.push_back(area_on(axis, begin, end, outer, inner));
        }
        sheet_.add(std::move(named));
        sheet_.add(std::move(unnamed));
    }

    void write_along(Axis axis, const AxisLabel& label, double across, double ems, Colour colour) {
        const bool upwards = axis == Axis::receivers;
        sheet_.write({label.text, upwards ? across : label.along, upwards ? label.along : across, ems, colour,
                      TextAnchor::middle, upwards});
    }

    Sheet& sheet_;
    const Grid& grid_;
    const HeatMap& map_;
    std::vector<std::string> names_;
};

/// The line from pixel `begin` to `end` along the axis, less where it would hide a small cell that is not empty.
void add_boundary(Boxes& lines, const Grid& grid, Axis axis, int begin, int end, std::span<const std::uint64_t> cells) {
    const auto would_hide = [&](std::uint32_t across) {
        for (int pixel = std::max(begin, 0); pixel < std::min(end, grid.side()); ++pixel) {
            const auto along = static_cast<std::size_t>(pixel / grid.cell_pixels);
            if (cells[axis == Axis::senders ? along * grid.cells + across : std::size_t{across} * grid.cells + along] !=
                0)
                return true;
        }
        return false;
    };
    const bool are_cells_small = grid.cell_pixels <= 2 * (end - begin);
    int from = 0;
    for (std::uint32_t across = 0; across <= grid.cells; ++across) {
        if (across < grid.cells && !(are_cells_small && would_hide(across))) continue;
        const int to = static_cast<int>(across) * grid.cell_pixels;
        if (to > from) lines.areas.push_back(area_on(axis, begin, end, from, to));
        from = to + grid.cell_pixels;
    }
}

void draw_host_boundaries(Sheet& sheet, const Grid& grid, const HeatMap& map, std::span<const std::uint64_t> cells) {
    const bool are_many = map.hosts.size() > most_bold_host_lines;
    const int line = are_many ? sheet.line_pixels() : 2 * sheet.line_pixels();
    for (const Axis axis : {Axis::senders, Axis::receivers}) {
        Boxes lines{host_line_colour, are_many ? 0.4 : 0.75};
        for (const HostSpan& span : std::span(map.hosts).subspan(1)) {
            const int begin = grid.edge(span.begin) - line / 2;
            add_boundary(lines, grid, axis, begin, begin + line, cells);
        }
        sheet.add(std::move(lines));
    }
}

}  // namespace

bool has_room_for_hosts(const Sheet& sheet, const Grid& grid, const HeatMap& map) {
    // Hosts that come once each can be named now and then. Naming some turns of a round robin would pass for blocks.
    std::set<std::uint32_t> distinct;
    for (const HostSpan& span : map.hosts) distinct.insert(span.host);
    const double least_ems = distinct.size() == map.hosts.size() ? 0.65 : 4.8;
    return static_cast<double>(map.hosts.size()) * least_ems * sheet.em() <= grid.side();
}

void draw_axes(Sheet& sheet, const Grid& grid, const HeatMap& map, const HostMap& hosts,
               std::span<const std::uint64_t> cells) {
    AxisPainter painter(sheet, grid, map, hosts);
    painter.draw(Axis::senders);
    painter.draw(Axis::receivers);
    if (!map.is_by_host() && has_room_for_hosts(sheet, grid, map)) draw_host_boundaries(sheet, grid, map, cells);
}

}  // namespace a2ascope
