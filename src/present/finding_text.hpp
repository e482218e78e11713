#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

struct FindingText {
    std::string_view kind;
    std::string_view severity;  ///< "error" or "warning".
    std::string message;
};

/// Errors first.
std::vector<FindingText> describe_findings(const Summary& summary);

}  // namespace a2ascope
