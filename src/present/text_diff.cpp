#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/shape.hpp"
#include "present/columns.hpp"
#include "present/diff.hpp"
#include "present/frames.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::array<const char*, all_metrics.size()> metric_titles{"Calls", "Time/rank", "Waiting/rank", "Bytes",
                                                                    "Off-node"};

std::string format_amount(const Compared& compared, std::size_t run, Metric metric) {
    const std::optional<Amount>& amount = compared.costs[run][metric];
    if (!amount) return "-";
    if (metric == Metric::calls) return format_count(amount->value);
    return metric == Metric::time || metric == Metric::waiting ? format_time(amount->value)
                                                               : format_bytes(amount->value);
}

/// "-45%", "+3%", "x12" or "new". Only nothing is "-100%".
std::string format_growth(std::uint64_t before, std::uint64_t after) {
    if (before == 0) return "new";
    const double factor = ratio(after, before);
    if (factor >= 9999.5) return ">x9k";
    if (factor >= 9.995) return fmt::format("x{:.0f}", factor);
    const double percent = std::round(100 * (factor - 1));
    if (percent == 0) return after < before ? "-<1%" : "+<1%";
    return fmt::format("{:+.0f}%", after > 0 ? std::max(percent, -99.0) : percent);
}

std::string format_change(const Compared& compared, Metric metric) {
    switch (compared.trend(metric)) {
        case Trend::unknown:
            return "";
        case Trend::same:
            return "=";
        case Trend::within_noise:
            return "~";
        default:
            return format_growth(compared.value(0, metric), compared.value(1, metric));
    }
}

class TextDiff {
public:
    TextDiff(const Comparison& comparison, const RunPaths& paths, TextStyle style)
        : comparison_(comparison), paths_(paths), caveats_(describe_caveats(comparison)), page_(style) {}

    std::string write() {
        runs();
        overview();
        if (!comparison_.operations.empty()) {
            operations();
            call_sites();
        }
        if (!comparison_.patterns.top.empty()) patterns();
        return page_.text();
    }

private:
    static constexpr std::size_t path_width = 48;
    static constexpr std::size_t frame_line_width = 68;
    static constexpr std::size_t overview_bar_width = 30;

    void runs() {
        page_.heading("a2ascope diff");
        for (std::size_t run = 0; run < 2; ++run) {
            const Summary& summary = *comparison_.runs[run];
            std::string text = fmt::format("{}: {}", shorten(paths_[run], path_width),
                                           format_count(summary.profile.run.rank_count, "rank"));
            if (const std::size_t hosts = summary.host_map.hosts.size()) text += " on " + format_count(hosts, "host");
            if (summary.time.has_elapsed) text += fmt::format(", {} elapsed", format_time(summary.time.elapsed_ns));
            page_.paragraph(text, fmt::format("{}  ", run_letters[run]));
        }
        if (!caveats_.empty()) page_.blank_line();
        for (const Caveat& caveat : caveats_) {
            caveat.spoils_totals ? page_.alert(caveat.message) : page_.paragraph(caveat.message);
        }
    }

    std::string verdict() const {
        const Compared& total = comparison_.total;
        const Trend trend = total.trend(Metric::time);
        if (trend == Trend::unknown || std::ranges::any_of(caveats_, &Caveat::spoils_totals)) return "Totals";
        if (trend == Trend::same) return "The calls take the same time";
        if (trend == Trend::within_noise) return "The calls' time differs by no more than noise";
        return fmt::format("The calls take {} time in B: {}{}", trend == Trend::lower ? "less" : "more",
                           format_change(total, Metric::time),
                           total.trend(Metric::calls) == Trend::same ? "" : ", but their number differs");
    }

    void overview() {
        const Compared& total = comparison_.total;
        page_.heading(verdict());
        std::vector<TableRow> rows;
        for (const Metric metric : all_metrics) {
            const std::string change = format_change(total, metric);
            rows.push_back({{metric_titles[static_cast<std::size_t>(metric)], format_amount(total, 0, metric),
                             format_amount(total, 1, metric), change, "", ""}});
        }
        const std::uint64_t longest_ns = std::max(total.value(0, Metric::time), total.value(1, Metric::time));
        for (std::size_t run = 0; run < 2 && total.trend(Metric::time) != Trend::unknown; ++run) {
            const std::uint64_t time_ns = total.value(run, Metric::time);
            const bool is_part = !comparison_.runs[run]->profile.run.has_separate_waits();
            const std::uint64_t wait_ns = is_part ? std::min(time_ns, total.value(run, Metric::waiting)) : 0;
            std::vector<std::string>& cells = rows[static_cast<std::size_t>(Metric::time) + run].cells;
            cells[4] = fmt::format("   {}", run_letters[run]);
            cells[5] = page_.bar(ratio(time_ns - wait_ns, longest_ns), ratio(wait_ns, longest_ns), overview_bar_width);
        }
        constexpr Column::Kind left = Column::Kind::label;
        page_.table({{"", left}, {"A"}, {"B"}, {"Change"}, {"", left}, {"", left}}, rows);
        page_.blank_line();
        page_.paragraph("~ is a difference within noise, = is none, and - is not known.");
    }

    static TableRow row_of(const Compared& compared, std::size_t run, std::string name, bool is_numbered) {
        TableRow row{{std::move(name), run_letters[run]}};
        if (is_numbered) row.cells.back() += std::to_string(compared.numbers[run]);
        for (const Metric metric : all_metrics) {
            row.cells.push_back(format_amount(compared, run, metric));
            if (metric == Metric::calls) continue;
            row.cells.back() += fmt::format(" {:5}", run == 0 ? "" : format_change(compared, metric));
        }
        return row;
    }

    /// A line for each run, of which B's has the changes, or one line and a note.
    static void add_rows(std::vector<TableRow>& rows, const Compared& compared, std::string name, bool is_numbered) {
        for (std::size_t run = 0; run < 2; ++run) {
            if (compared.is_in(run)) rows.push_back(row_of(compared, run, std::exchange(name, ""), is_numbered));
        }
        if (!compared.is_in_both()) {
            rows.back().notes.push_back(fmt::format("only in {}", run_letters[compared.any_run()]));
        }
    }

    void table(const char* title, const std::vector<TableRow>& rows) {
        std::vector<Column> columns{{title, Column::Kind::name}, {"", Column::Kind::label}, {metric_titles[0]}};
        for (const char* metric : {"Time/rank", "Waiting", "Bytes", "Off-node"}) {
            columns.push_back({fmt::format("{} {:5}", metric, "")});
        }
        page_.table(columns, rows);
    }

    void operations() {
        page_.heading("Operations");
        std::vector<TableRow> rows;
        bool any_overlaps = false;
        for (const Compared& compared : comparison_.operations) {
            const Operation operation = Operation::from_index(compared.any_number() - 1);
            add_rows(rows, compared, operation.name(), false);
            any_overlaps = any_overlaps || operation.form != Form::blocking;
        }
        table("Operation", rows);
        if (any_overlaps)
            page_.paragraph("Non-blocking and persistent calls count from start to completion, also in the totals.");
    }

    /// Returns those to list.
    std::span<const Compared> start_list(std::string_view title, const ComparedList& list) {
        const std::array<std::size_t, 2>& only_in = list.only_in;
        std::string heading = fmt::format("{}: {} in both", title, format_count(list.count - only_in[0] - only_in[1]));
        for (std::size_t run = 0; run < 2; ++run) {
            if (only_in[run] > 0)
                heading += fmt::format(", {} only in {}", format_count(only_in[run]), run_letters[run]);
        }
        if (list.top.size() < list.count)
            heading += fmt::format("; the {} that changed most", format_count(list.top.size()));
        page_.heading(heading);
        return list.top;
    }

    void call_sites() {
        const std::span<const Compared> listed = start_list("Call sites", comparison_.sites);
        std::array<std::vector<std::vector<const Frame*>>, 2> telling;
        for (std::size_t run = 0; run < 2; ++run) {
            const Summary& summary = *comparison_.runs[run];
            std::vector<StackId> stacks;
            for (const Compared& site : listed) {
                stacks.push_back(site.is_in(run) ? summary.sites[site.numbers[run] - 1].stack : no_id);
            }
            telling[run] = summary.stacks.telling_frames(stacks);
        }

        std::vector<TableRow> rows;
        for (std::size_t index = 0; index < listed.size(); ++index) {
            add_rows(rows, listed[index], comparison_.any_site(listed[index]).operation.name(), true);
            const char* lead_in = "in   ";
            for (const Frame* frame : telling[listed[index].any_run()][index]) {
                rows.back().notes.push_back(std::exchange(lead_in, "from ") + describe_frame(*frame, frame_line_width));
            }
        }
        table("Site", rows);
    }

    void patterns() {
        std::vector<TableRow> rows;
        for (const Compared& compared : start_list("All-to-all patterns", comparison_.patterns)) {
            const Summary& summary = *comparison_.runs[compared.any_run()];
            const MatrixStatistics matrix =
                matrix_statistics(summary.profile, summary.patterns[compared.any_number() - 1].matrix);
            add_rows(rows, compared, fmt::format("{0} {1}x{1}", shape_name(matrix.shape()), matrix.ranks), true);
        }
        table("Pattern", rows);
    }

    const Comparison& comparison_;
    const RunPaths& paths_;
    std::vector<Caveat> caveats_;
    Page page_;
};

}  // namespace

std::string text_diff(const Comparison& comparison, const RunPaths& paths, TextStyle style) {
    return TextDiff(comparison, paths, style).write();
}

}  // namespace a2ascope
