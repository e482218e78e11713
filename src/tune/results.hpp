#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exchange/table.hpp"
#include "measure/statistics.hpp"
#include "measure/workload.hpp"

namespace a2ascope::tune {

/// One way to make a call.
struct Contender {
    std::string name;
    int number = 0;             ///< The library's for it.
    int radix = 0;              ///< Of MPICH's `k_brucks`.
    exchange::Choice own = {};  ///< Nothing for the library's.
};

/// The first of every series: the library left to itself.
inline constexpr std::size_t default_contender = 0;

/// There are two contests. a2ascope's own algorithms have to beat the winner among the library's, and in their contest
/// `default_contender` stands for that.
enum Contest : std::uint8_t { by_library, by_own };
inline constexpr std::array contests{by_library, by_own};

/// A median and its confidence interval.
struct Ratio {
    double low = 1;
    double median = 1;
    double high = 1;

    Ratio over(double divisor) const { return {low / divisor, median / divisor, high / divisor}; }
};

/// A contender's times, each taken beside one of the default's. Their ratios hold when the machine's load changes.
class Samples {
public:
    void add(std::span<const std::uint64_t> times_ns, std::span<const std::uint64_t> default_times_ns);

    std::size_t count() const { return times_ns_.size(); }
    TimeDistribution times() const { return distribution_of(times_ns_); }
    const Ratio& ratio() const { return ratio_; }

private:
    std::vector<std::uint64_t> times_ns_;
    std::vector<std::uint64_t> millionths_;
    Ratio ratio_;
};

struct Verdict {
    std::size_t contender = default_contender;
    Samples check;                         ///< Fresh ones, of `contender`.
    std::optional<std::size_t> withdrawn;  ///< What was chosen, until the check showed no gain.
};

/// One call, made side by side on one or more communicators.
struct Point {
    std::uint64_t block_bytes = 0;  ///< The largest between two ranks.
    std::string pattern;
    std::uint64_t calls = 0;  ///< Of the profile, that it stands for.
    Step step;

    std::vector<Samples> samples = {};  ///< By contender. None for one that declined the call.
    std::array<Verdict, 2> verdicts = {};
    std::size_t id = 0;
    std::uint64_t visits = 0;
    double round_s = 0;  ///< What one sample of each contender last cost.

    bool is_measured() const { return !samples.empty() && samples[default_contender].count() > 0; }
};

struct Band {
    exchange::Range block_bytes;
    std::size_t contender = default_contender;
};

/// One operation on one size of communicator.
struct Series {
    Method method = Method::alltoall;
    std::uint32_t ranks = 0;
    exchange::Range nodes = {};                  ///< That its communicators span.
    std::vector<std::vector<Rank>> groups = {};  ///< Those communicators.
    double weight = 1;                           ///< In sharing out the budget.
    std::vector<Contender> contenders = {};
    std::vector<Point> points = {};               ///< By rising size, and the most important of each size first.
    std::array<std::vector<Band>, 2> bands = {};  ///< By contest. They rise, and hold every size.

    bool has_profile() const;
    /// Whether the library's default gives way to another of its algorithms somewhere.
    bool changes_library() const;
    /// The first measured point of each size.
    std::vector<const Point*> curve() const;
};

std::string operation_name(Method method);

/// Those of one operation that change the library, by rising ranks.
std::vector<const Series*> changed_series(std::span<const Series> all_series, Method method);

}  // namespace a2ascope::tune
