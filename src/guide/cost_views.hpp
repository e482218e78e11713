#pragma once

#include <optional>

#include "analysis/summary.hpp"
#include "guide/contest.hpp"

namespace a2ascope {

inline constexpr std::uint32_t max_modelled_ranks = 16384;

/// The powers of two from 2 up to that.
std::vector<std::uint32_t> modelled_ranks();

/// The view `radices`: steps against blocks.
void write_radices_view(JsonWriter& json, std::uint32_t ranks);

/// Uniform blocks on each of `modelled_ranks()`.
class CostCurves {
public:
    CostCurves(std::uint32_t ranks_per_node, Sizes sizes);
    /// The view `costs`.
    void write(JsonWriter& json, const Machine& machine) const;

private:
    std::vector<std::pair<std::uint32_t, Contest>> by_ranks_;
};

/// One call of a recorded pattern, on the hosts where it ran. A rank whose host is unknown has a node to itself.
class PatternForecast {
public:
    PatternForecast(const Summary& summary, const Pattern& pattern);
    /// The view `forecast`.
    void write(JsonWriter& json, const Machine& machine) const;

    /// How many blocks it must follow; making it takes time in proportion.
    static std::uint64_t blocks_to_follow(const Profile& profile, const Pattern& pattern);

private:
    const Pattern& pattern_;
    NodeLayout layout_;
    std::string_view shape_;
    double scale_ = 1;
    std::optional<Contest> contest_;  ///< None for a pattern with too many blocks.
};

}  // namespace a2ascope
