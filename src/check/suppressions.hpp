#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"

namespace a2ascope::check {

/// The findings that a user does not want.
class Suppressions {
public:
    /// Reads KIND, FILE:LINE and KIND@FILE:LINE between commas or line ends. Throws `Error` for anything else.
    static Suppressions parse(std::string_view list);

    /// Wherever it happens.
    bool covers(FindingKind kind) const;
    /// A place may be that of any frame of any side.
    bool covers(const CheckFinding& finding) const;

private:
    struct Rule {
        std::optional<FindingKind> kind;
        std::string file;  // The end of a path; empty for anywhere.
        std::uint32_t line = 0;
    };

    static Rule parse_rule(std::string_view text);

    std::vector<Rule> rules_;
};

}  // namespace a2ascope::check
