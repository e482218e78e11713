#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

struct AdviceText {
    std::string_view kind;
    std::string message;   ///< What to do.
    std::string evidence;  ///< What was measured that says so.
};

/// Runs `advise` and puts the result in words.
std::vector<AdviceText> describe_advice(const Summary& summary);

}  // namespace a2ascope
