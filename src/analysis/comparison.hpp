#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/matching.hpp"
#include "analysis/time_noise.hpp"

namespace a2ascope {

/// A measured amount, and how far from it a repeat of the run could plausibly be.
struct Amount {
    std::uint64_t value = 0;
    double noise = 0;  ///< 0 for what is exact.
};

enum class Metric : std::uint8_t { calls, time, waiting, bytes, off_node_bytes };
inline constexpr std::array all_metrics{Metric::calls, Metric::time, Metric::waiting, Metric::bytes,
                                        Metric::off_node_bytes};

enum class Trend : std::uint8_t { unknown, same, within_noise, lower, higher };

/// What some calls cost in one run. Times are means per rank, so that jobs of different sizes compare.
class Cost {
public:
    /// Nothing if it was not measured for every one of the calls.
    std::optional<Amount>& operator[](Metric metric) { return amounts_[static_cast<std::size_t>(metric)]; }
    const std::optional<Amount>& operator[](Metric metric) const { return amounts_[static_cast<std::size_t>(metric)]; }

private:
    std::array<std::optional<Amount>, all_metrics.size()> amounts_;
};

/// An operation, site or pattern, or all calls, in runs A and B.
struct Compared {
    Match numbers{};  ///< For an operation, its index plus 1.
    std::array<Cost, 2> costs;

    bool is_in(std::size_t run) const { return numbers[run] != 0; }
    bool is_in_both() const { return is_in(0) && is_in(1); }
    /// A run that has it: B, whose code is the newer, if both do.
    std::size_t any_run() const { return is_in(1) ? 1 : 0; }
    std::uint32_t any_number() const { return numbers[any_run()]; }
    /// 0 where it is not known or not there.
    std::uint64_t value(std::size_t run, Metric metric) const { return costs[run][metric].value_or(Amount{}).value; }
    /// From A to B.
    Trend trend(Metric metric) const;
};

struct ComparedList {
    std::vector<Compared> top;  ///< What really changed comes first, by falling change of time.
    std::size_t count = 0;      ///< With those that are not among them.
    std::array<std::size_t, 2> only_in{};
};

/// Two runs side by side. The summaries must outlive it.
struct Comparison {
    /// Keeps the `top` sites and patterns.
    Comparison(const Summary& a, const BlockSource& calls_of_a, const Summary& b, const BlockSource& calls_of_b,
               std::size_t top = SIZE_MAX);

    const CallSite& any_site(const Compared& site) const { return runs[site.any_run()]->sites[site.any_number() - 1]; }

    std::array<const Summary*, 2> runs;
    Compared total;
    std::vector<Compared> operations;
    ComparedList sites;
    ComparedList patterns;
};

}  // namespace a2ascope
