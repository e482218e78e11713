#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tune/openmpi_rules.hpp"
#include "tune/results.hpp"

namespace a2ascope::tune {

/// How each file starts that has comments, by which a later run knows that it may replace it.
inline constexpr std::string_view own_mark = "# Written by a2ascope tune";

struct OutputFile {
    std::string name;
    std::string text;
    std::string own_start;
};

/// The library that settings are for.
struct Target {
    std::string library;
    bool is_open_mpi = true;
    Rules kept_rules = {};                       ///< The user's, for Open MPI.
    std::optional<std::string> mpich_tree = {};  ///< The library's own.
};

/// Other collectives, and sizes of communicator that were not measured, keep `rules` or else the default.
Rules open_mpi_rules(std::span<const Series> all_series, Rules rules = {});

/// For `run --algorithm auto`.
exchange::Table own_table(std::span<const Series> all_series);

/// The library's file, the table, and the `env.sh` that switches them on once all are in `folder`. It leaves off a
/// library's file that changes nothing.
std::vector<OutputFile> settings_files(std::span<const Series> all_series, const Target& target,
                                       const std::filesystem::path& folder);

}  // namespace a2ascope::tune
