#pragma once

#include <filesystem>
#include <string_view>

#include "survey/survey.hpp"

namespace a2ascope {

inline constexpr std::string_view survey_json_name = "survey.json";

std::string json_survey(const Survey& survey);

/// From a survey's folder or its JSON file. Throws an `Error` that says what is wrong where.
Survey read_survey(const std::filesystem::path& path);

}  // namespace a2ascope
