#pragma once

#include "present/page.hpp"
#include "survey/survey.hpp"

namespace a2ascope {

/// "2.85 MiB/s".
std::string format_rate(std::uint64_t bytes_per_s);

/// "a, b, c and 5 more".
std::string format_names(const std::vector<std::string>& names);

std::vector<std::string> node_names(const Survey& survey, const std::vector<std::uint32_t>& nodes);

/// The summary for a terminal.
std::string text_survey(const Survey& survey, TextStyle style);

}  // namespace a2ascope
