#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

struct FindingText {
    std::string_view kind;
    std::string_view severity;  ///< "error" or "warning".
    std::string message;
    std::uint64_t count = 1;                  ///< How often the checker found it, added over ranks.
    std::span<const FindingSide> sides = {};  ///< Only the checker's findings have them. They are the profile's.
};

/// Errors first.
std::vector<FindingText> describe_findings(const Summary& summary);

}  // namespace a2ascope
