#pragma once

#include <filesystem>

#include "survey/survey.hpp"

namespace a2ascope {

/// The files of one survey. None replaces a file that was there before, not even an earlier survey's.
class SurveyFiles {
public:
    /// Throws `Error` if a name is taken, so that no time is spent on results that cannot be kept.
    explicit SurveyFiles(std::filesystem::path folder);

    /// Writes the JSON, from which all else can be made, or brings it up to date.
    void save(const Survey& survey);
    /// Also writes the tables, and the page if this build has one.
    void finish(const Survey& survey);

private:
    std::filesystem::path folder_;
    bool has_saved_ = false;
};

inline constexpr std::string_view survey_page_name = "index.html";

/// Writes a page with the surveys in `sources` laid over each other.
void write_comparison(const std::vector<std::string>& sources, const std::filesystem::path& folder);

}  // namespace a2ascope
