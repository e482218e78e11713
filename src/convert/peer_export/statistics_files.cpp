#include "convert/peer_export/statistics_files.hpp"

#include <algorithm>
#include <map>

#include "analysis/shape.hpp"
#include "convert/peer_export/peer_text.hpp"

namespace a2ascope::peer_export {
namespace {

constexpr std::uint64_t largest_small_bytes = 200;
constexpr std::array<std::uint64_t, 5> bin_starts{0, 200, 1024, 2048, 4096};

/// How often each value occurs.
using Histogram = std::map<std::uint64_t, std::uint64_t>;

std::vector<std::pair<std::uint64_t, std::uint64_t>> by_frequency(const Histogram& histogram) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> entries(histogram.begin(), histogram.end());
    std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.second; });
    return entries;
}

/// Calls, by what one side of their matrix has.
struct SideStatistics {
    Histogram type_sizes, zeros, minima, nonzero_minima, maxima;
};

/// What the peer calls a pattern: for each side, how many ranks have how many partners.
struct DegreePattern {
    std::array<Histogram, 2> degrees;
    std::vector<std::uint64_t> calls;
};

class LeadStatistics {
public:
    LeadStatistics(const Series& series, const CountBlocks& counts) : series_(series), calls_(counts.call_count()) {
        std::map<std::array<Histogram, 2>, std::size_t> pattern_of_degrees;
        for (const CountBlock& block : counts.blocks()) {
            sizes_[block.size()] += block.calls.size();
            messages_ += block.size() * block.size() * block.calls.size();
            const std::array degrees{add_side(counts, block, sending), add_side(counts, block, receiving)};
            const auto [entry, is_new] = pattern_of_degrees.try_emplace(degrees, patterns_.size());
            if (is_new) patterns_.push_back({degrees, {}});
            std::vector<std::uint64_t>& calls = patterns_[entry->second].calls;
            calls.insert(calls.end(), block.calls.begin(), block.calls.end());
        }
        for (DegreePattern& pattern : patterns_) std::ranges::sort(pattern.calls);
    }

    std::uint64_t messages_in_bin(std::size_t bin) const { return bins_[bin] + (bin == 0 ? empty_messages_ : 0); }

    void write_statistics(Output& out) const {
        out.print("Total number of ", series_.name(), " calls: ", calls_, "\n\n# Datatypes\n\n");
        for (const Side side : both_sides) {
            for (const auto& [size, calls] : sides_[side].type_sizes) {
                out.print(calls, "/", calls_, " calls use a datatype of size ", size, " while ",
                          side == sending ? "sending" : "receiving", " data\n");
            }
        }
        out.text("\n# Communicator size(s)\n\n");
        write_shares(out, sizes_, "calls use a communicator size of ", "\n");

        out.text("\n# Message sizes\n\n");
        const auto write_messages = [&](std::uint64_t count, std::string_view what) {
            out.print(count, "/", messages_, " of all messages are ", what, " (threshold = ", largest_small_bytes,
                      ")\n");
        };
        write_messages(messages_ - empty_messages_ - small_messages_, "large");
        write_messages(empty_messages_ + small_messages_, "small");
        write_messages(small_messages_, "small, but not 0-size");

        out.text("\n# Sparsity\n\n");
        for (const Side side : both_sides) {
            write_shares(out, sides_[side].zeros, "of all calls have ",
                         fmt::format(" {} counts equals to zero\n", side_names[side]));
        }
        out.text("\n# Min/max\n");
        write_extremes(out, &SideStatistics::minima, "min", "\n\n");
        write_extremes(out, &SideStatistics::nonzero_minima, "min", " (excluding zero)\n\n");
        write_extremes(out, &SideStatistics::maxima, "max", "\n\n");
    }

    void write_patterns(Output& out) const {
        out.text("# Patterns\n");
        for (std::size_t index = 0; index < patterns_.size(); ++index) write_pattern(out, patterns_[index], index);
    }

    void write_patterns_summary(Output& out) const {
        // The peer's tests, for `ranks` that each send to `degree`. No entry passes two of them.
        const auto one_to_many = [](std::uint64_t ranks, std::uint64_t degree) { return degree > 100 * ranks; };
        const auto many_to_one = [](std::uint64_t ranks, std::uint64_t degree) { return ranks > 100 * degree; };
        const auto many_to_many = [](std::uint64_t ranks, std::uint64_t degree) {
            return 9 * degree <= 10 * ranks && 10 * ranks <= 11 * degree;
        };
        std::size_t listed = write_class(out, "# 1 to N patterns\n\n", one_to_many, true);
        listed += write_class(out, "\n# N to 1 patterns\n\n", many_to_one, false);
        listed += write_class(out, "\n# N to n patterns\n\n", many_to_many, false);
        if (listed == 0) out.text("Nothing special detected; no summary");
    }

private:
    /// Returns its degrees.
    Histogram add_side(const CountBlocks& counts, const CountBlock& block, Side side) {
        const Counts& matrix = block.sides[side];
        const std::uint64_t calls = block.calls.size();
        Histogram degrees;
        Messages messages;
        for (const Counts::EqualRows& equal : matrix.distinct_rows()) {
            std::uint64_t degree = 0;
            for_each_run(counts.row(equal.row), [&](Run run) {
                degree += run.length();
                messages.add(run.value, run.length() * equal.ranks.size());
                if (side == sending) add_messages(run.value, run.length() * equal.ranks.size() * calls);
            });
            if (degree > 0) degrees[degree] += equal.ranks.size();
        }
        const std::uint64_t zeros = block.size() * block.size() - messages.count;
        if (side == sending) empty_messages_ += zeros * calls;
        SideStatistics& statistics = sides_[side];
        statistics.type_sizes[matrix.type_size] += calls;
        statistics.zeros[zeros] += calls;
        statistics.minima[zeros > 0 ? 0 : messages.min_bytes / matrix.type_size] += calls;
        statistics.nonzero_minima[messages.min_bytes / matrix.type_size] += calls;
        statistics.maxima[messages.max_bytes / matrix.type_size] += calls;
        return degrees;
    }

    void add_messages(std::uint64_t bytes, std::uint64_t count) {
        if (bytes <= largest_small_bytes) small_messages_ += count;
        bins_[static_cast<std::size_t>(std::ranges::upper_bound(bin_starts, bytes) - bin_starts.begin()) - 1] += count;
    }

    void write_shares(Output& out, const Histogram& histogram, std::string_view before, std::string_view after) const {
        for (const auto& [value, calls] : by_frequency(histogram))
            out.print(calls, "/", calls_, " ", before, value, after);
    }

    void write_extremes(Output& out, Histogram SideStatistics::*extremes, std::string_view which,
                        std::string_view after) const {
        for (const Side side : both_sides) {
            write_shares(out, sides_[side].*extremes,
                         fmt::format("calls have a {} count {} of ", side_names[side], which), after);
        }
    }

    void write_pattern(Output& out, const DegreePattern& pattern, std::size_t number) const {
        out.print("## Pattern #", number, " (", pattern.calls.size(), "/", calls_, " ", series_.name(), " calls)\n\n",
                  series_.title(), " calls: ");
        write_list(out, pattern.calls, analysis_separator);
        out.text("\n\n");
        for (const Side side : both_sides) {
            for (const auto& [degree, ranks] : by_frequency(pattern.degrees[side])) {
                out.print(ranks, side == sending ? " ranks sent to " : " ranks recv'd from ", degree,
                          " other ranks\n\n");
            }
        }
        out.text("\n");
    }

    /// Lists a pattern once for each of its degrees that `fits`, as the peer does. Returns the number of entries.
    template <class Fits>
    std::size_t write_class(Output& out, std::string_view heading, Fits fits, bool is_numbered) const {
        std::size_t listed = 0;
        for (const DegreePattern& pattern : patterns_) {
            for (const auto& [degree, ranks] : pattern.degrees[sending]) {
                if (!fits(ranks, degree)) continue;
                if (listed == 0) out.text(heading);
                write_pattern(out, pattern, is_numbered ? listed : 0);
                ++listed;
            }
        }
        return listed;
    }

    const Series& series_;
    std::uint64_t calls_;
    Histogram sizes_;
    std::array<SideStatistics, 2> sides_;
    std::vector<DegreePattern> patterns_;
    std::uint64_t messages_ = 0;
    std::uint64_t empty_messages_ = 0;
    std::uint64_t small_messages_ = 0;  // This and the bins are without the empty ones.
    std::array<std::uint64_t, bin_starts.size()> bins_{};
};

}  // namespace

void write_statistics_files(const Series& series, const Lead& lead, const CountBlocks& counts) {
    const LeadStatistics statistics(series, counts);
    const auto file = [&](std::string_view kind) { return fmt::format("{}-job0-rank{}.md", kind, lead.rank); };
    series.folder.add(file("stats"), [&](Output& out) { statistics.write_statistics(out); });
    series.folder.add(file("patterns"), [&](Output& out) { statistics.write_patterns(out); });
    series.folder.add(file("patterns-summary"), [&](Output& out) { statistics.write_patterns_summary(out); });
    for (std::size_t bin = 0; bin < bin_starts.size(); ++bin) {
        const std::string end = bin + 1 < bin_starts.size() ? fmt::format("-{}", bin_starts[bin + 1]) : "+";
        series.folder.add(fmt::format("bin.job0.rank{}_{}{}.txt", lead.rank, bin_starts[bin], end),
                          [&](Output& out) { out.print(statistics.messages_in_bin(bin), "\n"); });
    }
}

}  // namespace a2ascope::peer_export
