#pragma once

#include <array>
#include <iosfwd>
#include <string>
#include <vector>

#include "analysis/comparison.hpp"
#include "present/page.hpp"

namespace a2ascope {

inline constexpr std::array<const char*, 2> run_letters{"A", "B"};

using RunPaths = std::array<std::string, 2>;

/// A reason not to take the comparison at face value.
struct Caveat {
    std::string_view kind;
    std::string message;
    bool spoils_totals = false;  ///< A smaller total need not be a gain.
};

std::vector<Caveat> describe_caveats(const Comparison& comparison);

std::string text_diff(const Comparison& comparison, const RunPaths& paths, TextStyle style = {});

void write_json_diff(std::ostream& out, const Comparison& comparison, const RunPaths& paths);

}  // namespace a2ascope
