#pragma once

#include <optional>
#include <vector>

#include "analysis/world_matrix.hpp"
#include "cli/profile_options.hpp"

namespace a2ascope {

/// The options that choose one matrix of a profile. With none, it is the sum.
struct MatrixOptions {
    std::optional<std::uint64_t> pattern;
    bool sum = false;
    bool expected = false;
    bool point_to_point = false;

    /// After `ProfileOptions::add_to`.
    void add_to(CLI::App& command);
};

struct ChosenMatrix {
    WorldMatrix matrix;
    std::vector<Pattern> patterns;   ///< All those of the chosen operations; none for point-to-point.
    std::optional<Pattern> pattern;  ///< The one that `matrix` is a call of.
};

/// Throws an `Error` that says why, if the profile does not hold that matrix.
ChosenMatrix choose_matrix(const Profile& profile, const ProfileOptions& source, const MatrixOptions& options);

}  // namespace a2ascope
