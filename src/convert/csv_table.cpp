#include "convert/csv_table.hpp"

#include "analysis/text.hpp"

namespace a2ascope {

void CsvTable::cell(std::string_view text) {
    if (text.empty()) return;
    const std::string clean = printable(text);
    std::string quoted = "\"";
    // Some spreadsheets skip spaces before they look for the start of a formula.
    const std::size_t start = clean.find_first_not_of(' ');
    if (start != std::string::npos && clean.find_first_of("=+-@") == start) quoted += '\'';
    for (const char character : clean) quoted.append(character == '"' ? 2 : 1, character);
    out_.text(quoted += '"');
}

}  // namespace a2ascope
