#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace a2ascope {

/// What the place that text goes to can show.
struct TextStyle {
    bool unicode = false;
    bool emphasis = false;  ///< ANSI escapes.
};

struct Column {
    enum class Kind : std::uint8_t {
        number,  ///< To the right.
        label,   ///< To the left.
        name,    ///< To the left, and shortened when the table is too wide.
    };
    std::string title;
    Kind kind = Kind::number;
};

struct TableRow {
    std::vector<std::string> cells;
    std::vector<std::string> notes = {};  ///< Lines below the row, from its second column on.
};

/// Lays out text for a terminal. No line is wider than `width` or holds a control character that it was given.
class Page {
public:
    static constexpr std::size_t width = 100;
    static constexpr std::size_t indent = 2;

    explicit Page(TextStyle style) : style_(style) {}

    void heading(std::string_view title);
    /// Wrapped text that starts after `label` and goes on below its own start.
    void paragraph(std::string_view text, std::string_view label = {});
    /// A paragraph that must not be missed.
    void alert(std::string_view text);
    void table(const std::vector<Column>& columns, const std::vector<TableRow>& rows);
    void blank_line() { text_ += '\n'; }

    /// A bar of which `columns` stand for everything: `solid` and then `shaded`, both shares from 0 to 1.
    std::string bar(double solid, double shaded, std::size_t columns) const;

    const std::string& text() const { return text_; }

private:
    void line(std::string_view text, std::string_view escape = {});

    TextStyle style_;
    std::string text_;
};

}  // namespace a2ascope
