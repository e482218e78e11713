#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "present/page.hpp"
#include "tune/results.hpp"

namespace a2ascope::tune {

struct TuneResult {
    std::string library;
    std::uint32_t rank_count = 0;
    std::size_t host_count = 0;
    std::uint64_t unix_ns = 0;
    std::optional<std::string> profile;
    double budget_s = 0;
    double elapsed_s = 0;
    int signal = 0;
    std::vector<Series> series;
    std::vector<std::string> notes;
};

/// Speed-ups at some points, by the fresh samples.
struct Gain {
    std::size_t points = 0;
    std::size_t unknown = 0;  ///< With too few samples for any choice.
    std::size_t changed = 0;
    std::size_t checked = 0;  ///< Of those that changed. The figures are of these.
    std::size_t withdrawn = 0;
    double least = 1;
    double mean = 1;  ///< Geometric.
    double most = 1;
    /// Of all of the profile's calls that the points stand for.
    std::optional<double> of_profile;
};

Gain gain_of(std::span<const Series> all_series, Contest contest, exchange::Range block_bytes = {});

/// One or two sentences on the gain, or on there being none.
std::string verdict_text(const TuneResult& result, Contest contest);
/// The result's notes, and what else limits it.
std::vector<std::string> caveats_of(const TuneResult& result);

std::string text_of_tuning(const TuneResult& result, const std::filesystem::path& folder, TextStyle style);
std::string json_of_tuning(const TuneResult& result);

}  // namespace a2ascope::tune
