#include "present/page.hpp"

#include <algorithm>
#include <cmath>

#include "present/columns.hpp"

namespace a2ascope {
namespace {

constexpr std::string_view bold = "\x1b[1m";
constexpr std::string_view bold_red = "\x1b[1;31m";
constexpr std::string_view faint = "\x1b[2m";
constexpr std::string_view plain = "\x1b[0m";
constexpr std::size_t column_gap = 2;
constexpr std::size_t narrowest_name = 12;

std::string repeat(std::string_view text, std::size_t times) {
    std::string repeated;
    for (std::size_t done = 0; done < times; ++done) repeated += text;
    return repeated;
}

std::string spaces(std::size_t count) {
    return repeat(" ", count);
}

std::vector<std::size_t> column_widths(const std::vector<Column>& columns, const std::vector<TableRow>& rows) {
    std::vector<std::size_t> widths;
    std::size_t total = Page::indent + column_gap * (columns.size() - 1);
    for (std::size_t column = 0; column < columns.size(); ++column) {
        std::size_t widest = display_width(columns[column].title);
        for (const TableRow& row : rows) widest = std::max(widest, display_width(row.cells[column]));
        widths.push_back(widest);
        total += widest;
    }
    for (; total > Page::width; --total) {
        std::size_t* widest_name = nullptr;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const std::size_t to_beat = widest_name == nullptr ? narrowest_name : *widest_name;
            if (columns[column].kind == Column::Kind::name && widths[column] > to_beat) widest_name = &widths[column];
        }
        if (widest_name == nullptr) break;
        --*widest_name;
    }
    return widths;
}

}  // namespace

void Page::heading(std::string_view title) {
    if (!text_.empty()) blank_line();
    const std::size_t rule_width = width - std::min(width, display_width(title) + 1);
    line(std::string(title) + " " + repeat(style_.unicode ? "─" : "-", rule_width), bold);
}

void Page::paragraph(std::string_view text, std::string_view label) {
    const std::size_t margin = indent + display_width(label);
    std::string start = spaces(indent).append(label);
    for (const std::string& part : wrap(text, width - margin)) {
        line(start + part);
        start = spaces(margin);
    }
}

void Page::alert(std::string_view text) {
    const std::string start = spaces(indent) + "!! ";
    for (const std::string& part : wrap(text, width - start.size())) line(start + part, bold_red);
}

void Page::table(const std::vector<Column>& columns, const std::vector<TableRow>& rows) {
    const std::vector<std::size_t> widths = column_widths(columns, rows);
    const auto lay_out = [&](const std::vector<std::string>& cells) {
        std::string text = spaces(indent);
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const std::string cell = shorten(cells[column], widths[column]);
            const std::string padding = spaces(widths[column] - display_width(cell));
            text += columns[column].kind == Column::Kind::number ? padding + cell : cell + padding;
            text += spaces(column_gap);
        }
        return text;
    };

    std::vector<std::string> titles;
    titles.reserve(columns.size());
    for (const Column& column : columns) titles.push_back(column.title);
    line(lay_out(titles), faint);
    for (const TableRow& row : rows) {
        line(lay_out(row.cells));
        for (const std::string& note : row.notes) line(spaces(indent + widths.front() + column_gap) + note);
    }
}

std::string Page::bar(double solid, double shaded, std::size_t columns) const {
    const auto length = [columns](double share) {
        return static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(columns)));
    };
    return repeat(style_.unicode ? "█" : "#", length(solid)) +
           repeat(style_.unicode ? "░" : ":", length(solid + shaded) - length(solid));
}

void Page::line(std::string_view text, std::string_view escape) {
    const bool emphasised = style_.emphasis && !escape.empty();
    if (emphasised) text_ += escape;
    text_ += shorten(text.substr(0, text.find_last_not_of(' ') + 1), width);
    if (emphasised) text_ += plain;
    text_ += '\n';
}

}  // namespace a2ascope
