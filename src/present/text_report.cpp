#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/shape.hpp"
#include "present/advice_text.hpp"
#include "present/columns.hpp"
#include "present/finding_text.hpp"
#include "present/frames.hpp"
#include "present/quantities.hpp"
#include "present/report.hpp"
#include "present/run_text.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t default_top = 10;
constexpr std::size_t max_late_ranks = 5;
constexpr std::size_t bar_width = 20;
constexpr std::size_t frame_width = 84;
constexpr std::size_t field_width = 87;
constexpr Column::Kind label = Column::Kind::label;
constexpr Column::Kind name = Column::Kind::name;

std::string size_range(const Messages& messages) {
    if (messages.count == 0) return "-";
    if (messages.min_bytes == messages.max_bytes) return format_bytes(messages.min_bytes);
    return fmt::format("{} - {}", format_bytes(messages.min_bytes), format_bytes(messages.max_bytes));
}

class TextReport {
public:
    TextReport(const Summary& summary, const ReportOptions& options, TextStyle style)
        : summary_(summary),
          time_(summary.time),
          top_(options.top.value_or(default_top)),
          whole_stacks_(options.stacks),
          listing_(summary, options.sort, top_),
          page_(style) {}

    std::string write() {
        job();
        time_.has_elapsed ? overview() : overview_of_calls();
        if (summary_.operations.empty()) no_calls();
        if (!summary_.operations.empty()) {
            operations();
            call_sites();
        }
        if (!summary_.patterns.empty()) patterns();
        if (!summary_.algorithms.empty()) algorithms();
        traffic();
        if (!summary_.operations.empty()) waiting();
        findings();
        advice();
        return page_.text();
    }

private:
    void field(std::string_view title, std::string_view value) {
        if (!value.empty()) page_.paragraph(shorten(value, field_width), fmt::format("{:11}", title));
    }

    void job() {
        const RunInfo& run = summary_.profile.run;
        const std::vector<Host>& hosts = summary_.host_map.hosts;
        std::string size = format_count(run.rank_count, "rank");
        if (!hosts.empty()) size += " on " + format_count(hosts.size(), "host");
        std::string when = format_time(time_.elapsed_ns);
        if (run.started_unix_ns != 0) when += ", from " + format_date(run.started_unix_ns);

        page_.heading("a2ascope report");
        field("Command", command_line(run.command));
        field("Job", run.job_id.empty() ? size : fmt::format("{}, job id {}", size, run.job_id));
        field("MPI", run.mpi_library.substr(0, run.mpi_library.find('\n')));
        field("Elapsed", time_.has_elapsed ? when : "unknown: collective_profiler does not record it");
        if (!run.recorded_operations.all()) field("Recorded", "only " + operation_list(run.recorded_operations));
        if (!summary_.selection.operations().all()) {
            field("Shown", "only " + operation_list(summary_.selection.operations()));
        }
        if (!summary_.profile.complete()) {
            page_.blank_line();
            page_.alert("INCOMPLETE: this profile covers only part of the job. See the findings below.");
        }
    }

    std::string per_rank(std::uint64_t summed_ns) const { return format_time(time_.per_rank_ns(summed_ns)); }
    std::string of_run(std::uint64_t summed_ns) const {
        return time_.has_elapsed && time_.all_ranks_ns == 0 ? "-" : format_share(time_.share(summed_ns));
    }
    static std::string if_known(bool is_known, const std::string& figure) { return is_known ? figure : "-"; }
    std::string time_cell(const Usage& usage) const {
        return if_known(usage.known.durations, per_rank(usage.duration_ns));
    }
    std::string share_cell(const Usage& usage) const {
        return if_known(usage.known.durations, of_run(usage.duration_ns));
    }
    Column share_column() const { return {time_.has_elapsed ? "Of run" : "Of all"}; }
    bool has_separate_waits() const { return summary_.profile.run.has_separate_waits(); }

    void overview() {
        page_.heading(fmt::format("Collectives take {} of the run", format_share(time_.collective_share())));
        std::vector<TableRow> rows;
        const auto add = [&](const char* what, std::uint64_t summed_ns, bool is_waiting) {
            const double share = time_.share(summed_ns);
            rows.push_back({{what, per_rank(summed_ns), of_run(summed_ns),
                             page_.bar(is_waiting ? 0 : share, is_waiting ? share : 0, 2 * bar_width)}});
        };
        add("Transfer, once all ranks have arrived", transfer_ns(time_.blocking), false);
        add("Waiting for the last rank to arrive", time_.blocking.wait_ns, true);
        if (time_.nonblocking_busy_ns > 0)
            add("Starting and completing non-blocking", time_.nonblocking_busy_ns, false);
        const std::uint64_t rest_ns = time_.all_ranks_ns - std::min(time_.all_ranks_ns, time_.collective_ns());
        rows.push_back({{"Everything else", per_rank(rest_ns), of_run(rest_ns), ""}});
        page_.table({{"", label}, {"Time/rank"}, {"Of run"}, {"", label}}, rows);
    }

    void overview_of_calls() {
        const auto time_if = [&](bool is_known, std::uint64_t summed_ns) {
            return is_known ? per_rank(summed_ns) : "unknown";
        };
        page_.heading("Time in all-to-all calls");
        page_.table({{"", label}, {"Time/rank"}},
                    {{{"In the calls, waiting included", time_if(time_.known.durations, time_.blocking.duration_ns)}},
                     {{"Waiting for the last rank to arrive", time_if(time_.known.waits, time_.blocking.wait_ns)}}});
        if (time_.known.durations && time_.known.waits) {
            page_.paragraph("The two were measured in separate runs, so waiting can exceed the time in the calls.");
        }
    }

    void no_calls() {
        page_.blank_line();
        page_.paragraph(summary_.selection.operations().all() ? "No collective call was recorded."
                                                              : "No call of the chosen operations was recorded.");
    }

    /// The columns that operations and call sites share, after their own.
    std::vector<Column> usage_columns(std::vector<Column> columns) const {
        const Column waiting{has_separate_waits() ? "Waiting/rank" : "Waiting"};
        columns.insert(columns.end(), {{"Calls"}, {"Bytes"}, {"Time/rank"}, share_column(), waiting, {"", label}});
        return columns;
    }
    std::vector<std::string> usage_cells(std::vector<std::string> cells, const Usage& usage) const {
        const std::uint64_t longest_ns = largest(summary_.operations, SortKey::time, 1).front()->usage.duration_ns;
        const std::string waiting =
            has_separate_waits() ? per_rank(usage.wait_ns) : format_share(ratio(usage.wait_ns, usage.duration_ns));
        const std::uint64_t shaded_ns = std::min(usage.wait_ns, usage.duration_ns);
        cells.insert(cells.end(),
                     {format_count(usage.calls), if_known(usage.known.bytes, format_bytes(usage.bytes)),
                      time_cell(usage), share_cell(usage), if_known(usage.known.waits, waiting),
                      page_.bar(ratio(transfer_ns(usage), longest_ns), ratio(shaded_ns, longest_ns), bar_width)});
        return cells;
    }

    void operations() {
        page_.heading("Operations");
        std::vector<TableRow> rows;
        bool any_overlaps = false;
        for (const OperationUsage* listed : listing_.operations) {
            rows.push_back({usage_cells({listed->operation.name()}, listed->usage)});
            any_overlaps = any_overlaps || listed->operation.form != Form::blocking;
        }
        page_.table(usage_columns({{"Operation", name}}), rows);
        if (any_overlaps) {
            page_.paragraph(
                "Non-blocking and persistent calls are timed from start to completion, and may overlap work.");
        }
    }

    void list_heading(std::string_view title, std::size_t shown, std::size_t all) {
        page_.heading(shown == all ? std::string(title)
                                   : fmt::format("{}: {} of {}", title, format_count(shown), format_count(all)));
    }

    static void add_frame(std::vector<std::string>& notes, const Frame& frame, bool innermost) {
        notes.push_back((innermost ? "  in   " : "  from ") + describe_frame(frame, frame_width));
    }

    std::vector<std::string> whole_stacks(const CallSite& site) const {
        std::vector<std::string> notes;
        const auto add_stack = [&](StackId id) {
            const Stack& stack = summary_.stacks.frames(id);
            for (const Frame& frame : stack) add_frame(notes, frame, &frame == stack.data());
        };
        add_stack(site.stack);
        for (const RanksAtStack& other : other_stacks(summary_.profile, summary_.stacks, site)) {
            notes.push_back(fmt::format("but on {}:", format_ranks(other.ranks)));
            add_stack(other.stack);
        }
        return notes;
    }

    void call_sites() {
        list_heading("Call sites", listing_.sites.size(), summary_.sites.size());
        std::vector<StackId> stacks;
        stacks.reserve(listing_.sites.size());
        for (const CallSite* site : listing_.sites) stacks.push_back(site->stack);
        const std::vector<std::vector<const Frame*>> telling = summary_.stacks.telling_frames(stacks);

        std::vector<TableRow> rows;
        for (const CallSite* site : listing_.sites) {
            TableRow row{usage_cells({std::to_string(site->number), site->operation.name()}, site->usage)};
            if (site->stack == no_id) {
                row.notes = {"  no call stack was recorded"};
            } else if (whole_stacks_) {
                row.notes = whole_stacks(*site);
            } else {
                for (const Frame* frame : telling[rows.size()]) add_frame(row.notes, *frame, row.notes.empty());
            }
            rows.push_back(std::move(row));
        }
        page_.table(usage_columns({{"#"}, {"Operation", name}}), rows);
    }

    void patterns() {
        list_heading("All-to-all patterns", listing_.patterns.size(), summary_.patterns.size());
        std::vector<TableRow> rows;
        for (const Pattern* pattern : listing_.patterns) {
            const MatrixStatistics matrix = matrix_statistics(summary_.profile, pattern->matrix);
            rows.push_back(
                {{std::to_string(pattern->number), std::string(shape_name(matrix.shape())),
                  format_count(pattern->usage.calls), format_count(matrix.ranks), format_bytes(pattern->bytes_per_call),
                  format_share(ratio(matrix.all.count, matrix.pairs())), size_range(matrix.all),
                  time_cell(pattern->usage), share_cell(pattern->usage)}});
        }
        page_.table({{"#"},
                     {"Shape", label},
                     {"Calls"},
                     {"Ranks"},
                     {"Per call"},
                     {"Non-zero"},
                     {"Message sizes", name},
                     {"Time/rank"},
                     share_column()},
                    rows);
    }

    std::string patterns_served(const AlgorithmUsage& served) const {
        std::vector<std::uint32_t> numbers;
        for (const Pattern& pattern : summary_.patterns) {
            if (served.patterns.contains(pattern.matrix)) numbers.push_back(pattern.number);
        }
        return format_rank_list(numbers, 3);
    }

    void algorithms() {
        page_.heading("Algorithms that served the calls");
        std::vector<TableRow> rows;
        for (const AlgorithmUsage& served : summary_.algorithms) {
            const Usage& usage = served.usage;
            rows.push_back({{served.operation.name(), name_of(served.served_by), format_count(usage.calls),
                             format_bytes(usage.bytes), time_cell(usage), share_cell(usage), patterns_served(served)}});
        }
        page_.table({{"Operation", label},
                     {"Algorithm", label},
                     {"Calls"},
                     {"Bytes"},
                     {"Time/rank"},
                     share_column(),
                     {"Patterns", name}},
                    rows);
    }

    void host_table() {
        const std::vector<HostTraffic>& traffic = summary_.traffic.by_host;
        std::vector<std::size_t> order(traffic.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
            return traffic[a].link_bytes() > traffic[b].link_bytes();
        });
        order.resize(std::min(order.size(), top_));

        list_heading("All-to-all bytes by host", order.size(), traffic.size());
        std::vector<TableRow> rows;
        for (const std::size_t index : order) {
            const Host& host = summary_.host_map.hosts[index];
            const HostTraffic& bytes = traffic[index];
            const double load = ratio(bytes.link_bytes(), traffic[order.front()].link_bytes());
            rows.push_back({{host.name, format_rank_list(host.ranks, 2), format_bytes(bytes.on_node_bytes),
                             format_bytes(bytes.sent_off_node_bytes), format_bytes(bytes.received_off_node_bytes),
                             page_.bar(load, 0, bar_width / 2)}});
        }
        page_.table(
            {{"Host", name}, {"Ranks", name}, {"On-node"}, {"Sent off-node"}, {"Received off-node"}, {"", label}},
            rows);
        if (summary_.traffic.unplaced_bytes > 0) {
            page_.paragraph(fmt::format("Not counted: {} to or from ranks whose host is unknown.",
                                        format_bytes(summary_.traffic.unplaced_bytes)));
        }
    }

    void traffic() {
        if (!summary_.patterns.empty() && !summary_.host_map.hosts.empty()) host_table();
        if (summary_.profile.run.origin != Origin::recorded) return;
        const PointToPointTotals& totals = summary_.point_to_point;
        page_.blank_line();
        page_.paragraph(totals.messages == 0
                            ? "No point-to-point messages were recorded."
                            : fmt::format("Point-to-point calls sent {} in {}.", format_bytes(totals.bytes),
                                          format_count(totals.messages, "message")));
    }

    void waiting() {
        const std::vector<Rank> late = late_ranks(summary_.ranks);
        const std::uint64_t all_caused_ns = all_wait_caused_ns(summary_.ranks);

        page_.heading("Late ranks");
        if (std::ranges::none_of(summary_.known_of_rank, &Known::waits)) {
            return page_.paragraph("Unknown: there are no late-arrival times.");
        }
        std::vector<TableRow> rows;
        for (const Rank rank : std::span(late).first(std::min({late.size(), top_, max_late_ranks}))) {
            const RankTotals& totals = summary_.ranks[rank];
            const double share = ratio(totals.wait_caused_ns, all_caused_ns);
            const std::string& host = summary_.profile.ranks[rank].host;
            rows.push_back({{std::to_string(rank), if_known(!host.empty(), host),
                             fmt::format("{} of {}", format_count(totals.times_last), format_count(totals.calls)),
                             per_rank(totals.wait_caused_ns), format_share(share), page_.bar(0, share, bar_width)}});
        }
        if (rows.empty()) {
            page_.paragraph("No rank is recorded as causing more waiting than the others.");
        } else {
            page_.table({{"Rank"}, {"Host", name}, {"Arrived last"}, {"Waiting caused/rank"}, {"Of all"}, {"", label}},
                        rows);
        }
        page_.paragraph(clock_sentence(summary_.clock));
    }

    void stacks_of(const FindingText& text) {
        for (const FindingSide& side : text.sides) {
            page_.paragraph(fmt::format("{} in {}:", format_ranks(side.ranks), side.action), fmt::format("{:11}", ""));
            for (const Frame& frame : side.stack) {
                page_.paragraph(describe_frame(frame, frame_width), fmt::format("{:13}", ""));
            }
        }
    }

    void findings() {
        const std::vector<FindingText> texts = describe_findings(summary_);
        if (texts.empty() && !summary_.profile.checked) return;
        page_.heading("Findings");
        if (texts.empty()) page_.paragraph("The checker found nothing.");
        // Kinds come together, and only those that are per call site can be many.
        for (auto first = texts.begin(); first != texts.end();) {
            const auto end =
                std::find_if(first, texts.end(), [&](const FindingText& text) { return text.kind != first->kind; });
            const std::span<const FindingText> alike(first, end);
            for (const FindingText& text : alike.first(std::min(alike.size(), top_))) {
                const std::string kind = text.sides.empty() ? "" : fmt::format(" [{}]", text.kind);
                page_.paragraph(text.message + kind, fmt::format("{:9}", text.severity));
                if (whole_stacks_) stacks_of(text);
            }
            if (alike.size() > top_) {
                page_.paragraph(fmt::format("And {} more like that.", format_count(alike.size() - top_)),
                                fmt::format("{:9}", ""));
            }
            first = end;
        }
    }

    void advice() {
        const std::vector<AdviceText> texts = describe_advice(summary_);
        if (texts.empty()) return;
        page_.heading("Advice");
        for (std::size_t index = 0; index < texts.size(); ++index) {
            if (index > 0) page_.blank_line();
            page_.paragraph(texts[index].message, fmt::format("{}. ", index + 1));
            page_.paragraph(texts[index].evidence, "   Why: ");
        }
    }

    const Summary& summary_;
    const RunTime& time_;
    std::size_t top_;
    bool whole_stacks_;
    Listing listing_;
    Page page_;
};

}  // namespace

std::string text_report(const Summary& summary, const ReportOptions& options, TextStyle style) {
    return TextReport(summary, options, style).write();
}

}  // namespace a2ascope
