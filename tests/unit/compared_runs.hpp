#pragma once

#include <numeric>

#include "analysis/comparison.hpp"
#include "profile_builder.hpp"

namespace a2ascope {

/// A run with its single calls.
struct TimedRun : ProfileBuilder {
    using ProfileBuilder::ProfileBuilder;

    /// A call for each of the durations, which all its ranks take.
    void add_calls(CallsToAdd calls, const std::vector<std::uint64_t>& durations_ns) {
        const std::size_t size = calls.ranks.empty() ? profile.ranks.size() : calls.ranks.size();
        calls.calls = durations_ns.size();
        const std::uint32_t kind = add(calls);
        profile.kind_totals[kind].duration_ns = size * std::reduce(durations_ns.begin(), durations_ns.end());
        for (const std::uint64_t duration_ns : durations_ns) block.add({kind}, samples_taking(size, duration_ns));
    }
    void for_each_block(const auto& visit) const { visit(block); }

    CallBlock block;
};

struct ComparedRuns {
    ComparedRuns(const TimedRun& run_a, const TimedRun& run_b, std::size_t top = SIZE_MAX)
        : a(run_a.profile), b(run_b.profile), comparison(a, blocks_of(run_a), b, blocks_of(run_b), top) {}

    Summary a;
    Summary b;
    Comparison comparison;
};

inline std::vector<std::uint64_t> steady(std::uint64_t duration_ns, std::size_t calls = 100) {
    std::vector<std::uint64_t> durations_ns(calls, duration_ns);
    return durations_ns;
}

}  // namespace a2ascope
