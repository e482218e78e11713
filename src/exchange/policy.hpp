#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exchange/table.hpp"

namespace a2ascope::exchange {

/// What `--algorithm` asks for.
struct Policy {
    Algorithm algorithm;
    Table table;

    /// Equal policies give equal text, which is never empty.
    std::string text() const { return algorithm.name() + '\n' + format_table(table); }
    /// Nothing for an empty text.
    static std::optional<Policy> from_text(std::string_view text) {
        if (text.empty()) return std::nullopt;
        const std::size_t name_end = text.find('\n');
        return Policy{parse_algorithm(text.substr(0, name_end)), parse_table(text.substr(name_end + 1), "the table")};
    }
};

}  // namespace a2ascope::exchange
