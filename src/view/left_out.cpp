#include "view/left_out.hpp"

#include <fmt/core.h>

#include "present/quantities.hpp"
#include "view/call_views.hpp"
#include "view/pattern_views.hpp"

namespace a2ascope {
namespace {

std::uint64_t call_count(const Summary& summary) {
    std::uint64_t calls = 0;
    for (const OperationUsage& operation : summary.operations) calls += operation.usage.calls;
    return calls;
}

}  // namespace

std::string cut_patterns(const Summary& summary, std::uint64_t pages) {
    const std::size_t all = summary.patterns.size();
    const std::size_t listed = std::max<std::size_t>(pages, 1) * patterns_per_page;
    if (listed >= all) return "The finer cells of some patterns' maps.";
    return fmt::format("The patterns after the first {} of {}.", format_count(listed), format_count(all));
}

std::string cut_guide(const Summary& /*summary*/, std::uint64_t /*kept*/) {
    return "The Algorithms tab.";
}

std::string cut_filters(const Summary& /*summary*/, std::uint64_t /*kept*/) {
    return "Some filters and their combinations.";
}

std::string cut_counts(const Summary& /*summary*/, std::uint64_t /*kept*/) {
    return "The raw counts of some calls.";
}

std::string cut_lists(const Summary& summary, std::uint64_t pages) {
    const std::uint64_t listed = std::max<std::uint64_t>(pages, 1) * calls_per_page;
    if (listed >= call_count(summary)) return "The later pages of some filtered lists of calls.";
    return fmt::format("The list of calls, but for the first and the longest {} of {}.", format_count(listed),
                       format_count(call_count(summary)));
}

std::string cut_zoom(const Summary& /*summary*/, std::uint64_t /*kept*/) {
    return "The closest zoom of some heat maps.";
}

std::string cut_calls(const Summary& summary, std::uint64_t calls) {
    const std::uint64_t longest = std::min<std::uint64_t>({calls, longest_calls_first, call_count(summary)});
    return fmt::format("Each rank's times in single calls, but for {}the first {} of {}.",
                       longest == 0 ? "" : fmt::format("the longest {} and ", longest),
                       format_count(std::max<std::uint64_t>(calls - longest, 1)), format_count(call_count(summary)));
}

}  // namespace a2ascope
