#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "convert/output.hpp"

namespace a2ascope {

/// Writes comma-separated rows under a header. A cell is a number, an optional number (empty if none) or text.
class CsvTable {
public:
    CsvTable(Output& out, std::string_view header) : out_(out) {
        out_.text(header);
        out_.text("\n");
    }

    template <class First, class... Rest>
    void row(const First& first, const Rest&... rest) {
        cell(first);
        ((out_.text(","), cell(rest)), ...);
        out_.text("\n");
    }

private:
    void cell(std::uint64_t number) { out_.number(number); }
    void cell(const std::optional<std::uint64_t>& number) {
        if (number) out_.number(*number);
    }
    /// Quoted, and after an apostrophe where a spreadsheet would take it for a formula.
    void cell(std::string_view text);

    Output& out_;
};

}  // namespace a2ascope
