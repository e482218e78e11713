#include <fmt/core.h>

#include "present/diff.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

void add_caveats_of_run(const Comparison& comparison, std::size_t run, std::vector<Caveat>& caveats) {
    const Summary& summary = *comparison.runs[run];
    const Cost& total = comparison.total.costs[run];
    const auto add = [&](std::string_view kind, std::string_view predicate, bool spoils_totals = false) {
        caveats.push_back({kind, fmt::format("{} {}", run_letters[run], predicate), spoils_totals});
    };
    if (!summary.profile.complete()) add("incomplete", "is INCOMPLETE: it covers only part of its job.", true);
    if (summary.findings.partial_calls > 0) add("partial-calls", "has calls that not every rank recorded.", true);
    if (summary.operations.empty()) add("no-calls", "has no calls to compare.", true);
    if (!total[Metric::time]) add("unknown-times", "lacks the times of some or all calls.");
    if (!total[Metric::waiting]) add("unknown-waiting", "lacks the waiting of some or all calls.");
    if (!total[Metric::bytes]) {
        add("unknown-bytes", "lacks the counts of some or all calls.");
    } else if (!summary.patterns.empty() && !total[Metric::off_node_bytes]) {
        add("unknown-hosts", "lacks the hosts of some or all ranks, which off-node bytes need.");
    }
    if (summary.clock.unaligned()) {
        add("unaligned", "has unaligned clocks: its waiting is only as good as the hosts' wall clocks.");
    }
}

}  // namespace

std::vector<Caveat> describe_caveats(const Comparison& comparison) {
    const RunInfo& a = comparison.runs[0]->profile.run;
    const RunInfo& b = comparison.runs[1]->profile.run;
    std::vector<Caveat> caveats;
    if (a.rank_count != b.rank_count) {
        caveats.push_back(
            {"rank-counts", fmt::format("A has {} and B has {}. Times are means per rank; calls and bytes are totals.",
                                        format_count(a.rank_count, "rank"), format_count(b.rank_count))});
    }
    const OperationSet recorded_by_one = a.recorded_operations ^ b.recorded_operations;
    if ((recorded_by_one & comparison.runs[0]->selection.operations()).any()) {
        caveats.push_back({"recorded-operations",
                           "The runs did not record the same operations. Choose common ones with --op.", true});
    }
    for (std::size_t run = 0; run < 2; ++run) add_caveats_of_run(comparison, run, caveats);
    if (a.has_separate_waits() || b.has_separate_waits()) {
        const char* which = !a.has_separate_waits() ? "B is" : b.has_separate_waits() ? "Both are" : "A is";
        caveats.push_back(
            {"imported",
             fmt::format("{} imported: waiting is from a separate run with barriers, and no part of the time.",
                         which)});
    }
    return caveats;
}

}  // namespace a2ascope
