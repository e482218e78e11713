#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/profile_file.hpp"
#include "tune/library.hpp"
#include "tune/report.hpp"

namespace a2ascope::tune {

struct TuneOptions {
    std::filesystem::path folder;
    double budget_s = 60;
    std::vector<std::uint32_t> rank_counts;  ///< Empty for the usual ones.
    std::optional<std::string> profile_path;
    std::function<ProfileFile(const std::string&)> open_profile;
    SetAside set_aside;
    std::function<void(double)> on_progress;
};

/// Measures, and writes the folder. Only rank 0's result has more than the signal. Throws `JobError` on every rank, or
/// on none.
TuneResult run_tune(World& world, Controls& controls, const TuneOptions& options);

}  // namespace a2ascope::tune
