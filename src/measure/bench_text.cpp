#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/selection.hpp"
#include "measure/bench_summary.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t listed_replay_steps = 12;
constexpr std::size_t listed_nodes = 8;
constexpr std::size_t node_bar_columns = 10;
/// A measured ratio within this factor of the predicted one is taken to follow it.
constexpr double agreement_factor = 1.25;

class BenchText {
public:
    BenchText(const BenchResult& result, TextStyle style) : result_(result), totals_(totals_of(result)), page_(style) {
        for (const StepResult& step : result.steps) listed_.push_back(&step);
        if (result.coverage && listed_.size() > listed_replay_steps) {
            std::ranges::stable_sort(listed_, std::greater<>(), [](auto* step) { return step->times.total_ns; });
            listed_.resize(listed_replay_steps);
        }
    }

    std::string write() {
        job();
        times();
        if (result_.nodes.hosts.size() > 1) nodes();
        result_.coverage ? replay_total() : comparison();
        return page_.text();
    }

private:
    bool crosses_links() const { return result_.host_count > 1; }

    void algorithm() {
        std::map<std::string, std::uint64_t> patterns_of_server;
        for (const StepResult& step : result_.steps) {
            for (const std::string& server : step.served_by) ++patterns_of_server[server];
        }
        std::string text = result_.algorithm;
        const char* separator = ": ";
        for (const auto& [server, patterns] : patterns_of_server) {
            text += fmt::format("{}{} served {}", std::exchange(separator, ", "),
                                server == "library" ? "the library" : server, format_count(patterns, "pattern"));
        }
        page_.paragraph(text, "Algorithm ");
    }

    void job() {
        page_.heading("a2ascope bench");
        page_.paragraph(fmt::format("{} on {}, {}", format_count(result_.rank_count, "rank"),
                                    format_count(result_.host_count, "host"), result_.library),
                        "Job       ");
        if (result_.byte_factor != 1 || result_.call_factor != 1) {
            page_.paragraph(
                fmt::format("bytes times {:.3g}, calls times {:.3g}", result_.byte_factor, result_.call_factor),
                "Scaled    ");
        }
        if (!result_.algorithm.empty()) algorithm();
        if (result_.coverage) coverage(*result_.coverage);
        page_.paragraph("every byte arrived as it was sent", "Checked   ");
        if (result_.rank_count == 1) {
            page_.alert("One rank only copies to itself. Start more, as in: mpirun -np 4 a2ascope bench ...");
        }
        if (totals_.calls < totals_.planned_calls) {
            page_.alert(fmt::format("{} after {} of {}.", result_.signal != 0 ? "Interrupted" : "The budget was spent",
                                    format_count(totals_.calls), format_count(totals_.planned_calls, "call")));
        }
    }

    void coverage(const Coverage& covered) {
        const Coverage::Part& kept = covered.replayed;
        const Coverage::Part& all = covered.recorded;
        page_.paragraph(
            kept.patterns == all.patterns
                ? fmt::format("{}, recorded as {} and {}", format_count(all.patterns, "pattern"),
                              format_count(all.calls, "call"), format_bytes(all.bytes))
                : fmt::format("the {} heaviest of {}: {} of the all-to-all bytes and {} of the calls; "
                              "--top takes more",
                              format_count(kept.patterns), format_count(all.patterns, "pattern"),
                              format_share(ratio(kept.bytes, all.bytes)), format_share(ratio(kept.calls, all.calls))),
            "Replays   ");
        const std::string messages = format_bytes(covered.point_to_point_bytes) + " of point-to-point messages";
        std::string left_out = "computation";
        if (covered.replays_point_to_point) {
            page_.paragraph(messages + ", in equal rounds: the profile has each pair's total, but not the order",
                            "And       ");
        } else if (covered.point_to_point_bytes > 0) {
            left_out += "; " + messages;
        }
        if (covered.other_calls > 0)
            left_out += "; " + format_count(covered.other_calls, "call") + " of other collectives";
        if (!covered.profile_is_complete) left_out += "; whatever this incomplete profile lacks";
        page_.paragraph(left_out, "Left out  ");
    }

    void times() {
        std::string title = "Time of the slowest rank in one call";
        if (listed_.size() < result_.steps.size()) {
            title += fmt::format(": the {} longest of {} steps", listed_.size(), format_count(result_.steps.size()));
        }
        page_.heading(title);
        std::vector<TableRow> rows;
        for (const StepResult* step : listed_) {
            const TimeDistribution& times = step->times;
            TableRow row{{step->name, format_count(times.count), format_bytes(step->traffic.bytes)}};
            for (const std::uint64_t time_ns : {times.min_ns, times.p5_ns, times.median_ns, times.p95_ns, times.p99_ns,
                                                times.max_ns, times.total_ns}) {
                row.cells.push_back(times.count > 0 ? format_time(time_ns) : "-");
            }
            rows.push_back(std::move(row));
        }
        page_.table({{"Pattern", Column::Kind::name},
                     {"Calls"},
                     {"Per call"},
                     {"Min"},
                     {"5%"},
                     {"Median"},
                     {"95%"},
                     {"99%"},
                     {"Max"},
                     {"Total"}},
                    rows);
    }

    void add_node_rows(std::vector<TableRow>& rows, std::string name, const NodeTraffic& traffic,
                       std::uint64_t full_bar_bytes) const {
        std::vector<std::size_t> order(traffic.by_node.size());
        for (std::size_t node = 0; node < order.size(); ++node) order[node] = node;
        if (order.size() > listed_nodes) {
            std::ranges::stable_sort(order, std::greater<>(),
                                     [&](std::size_t node) { return traffic.by_node[node].link_bytes(); });
            order.resize(listed_nodes);
        }
        for (const std::size_t node : order) {
            const HostTraffic& bytes = traffic.by_node[node];
            const Host& host = result_.nodes.hosts[node];
            rows.push_back({{std::exchange(name, ""), host.name, format_rank_list(host.ranks, 2),
                             format_bytes(bytes.on_node_bytes), format_bytes(bytes.sent_off_node_bytes),
                             format_bytes(bytes.received_off_node_bytes),
                             page_.bar(ratio(bytes.link_bytes(), full_bar_bytes), 0, node_bar_columns)}});
        }
    }

    void nodes() {
        const std::size_t count = result_.nodes.hosts.size();
        page_.heading(
            fmt::format("Bytes through each {} in {}{}", crosses_links() ? "host" : "group of --nodes",
                        result_.coverage ? "all calls" : "one call",
                        count > listed_nodes ? fmt::format(": the {} busiest of {}", listed_nodes, count) : ""));
        std::vector<TableRow> rows;
        std::uint64_t most = 0;
        if (result_.coverage) {
            for (const HostTraffic& node : totals_.traffic.by_node) most = std::max(most, node.link_bytes());
            add_node_rows(rows, "all", totals_.traffic, most);
        } else {
            for (const StepResult* step : listed_) most = std::max(most, step->traffic.busiest_node_bytes);
            for (const StepResult* step : listed_) add_node_rows(rows, step->name, step->traffic, most);
        }
        page_.table({{"Pattern", Column::Kind::name},
                     {"Node", Column::Kind::name},
                     {"Ranks", Column::Kind::name},
                     {"On-node"},
                     {"Sent off"},
                     {"Received"},
                     {"", Column::Kind::label}},
                    rows);
    }

    std::string explanation(const PatternRatio& compared) const {
        const NodeTraffic& traffic = compared.pattern->traffic;
        const NodeTraffic& baseline = compared.baseline->traffic;
        if (!compared.predicted) {
            return fmt::format("It sends nothing between nodes, and moves {} in all, against {}.",
                               format_bytes(traffic.bytes), format_bytes(baseline.bytes));
        }
        const std::string prediction = fmt::format(
            "Its busiest node sends or receives {}, against {}, which predicts {:.2f}",
            format_bytes(traffic.busiest_node_bytes), format_bytes(baseline.busiest_node_bytes), *compared.predicted);
        if (!crosses_links()) return prediction + " on separate hosts.";
        const double error = compared.measured / *compared.predicted;
        return fmt::format("{}; all nodes together send {}, against {}. {}", prediction,
                           format_bytes(traffic.off_node_bytes), format_bytes(baseline.off_node_bytes),
                           std::max(error, 1 / error) <= agreement_factor
                               ? "The times follow the busiest node's link."
                               : "The times do not follow that, so something else limits them: latency if blocks are "
                                 "small, copies inside a node, a shared link, or other jobs.");
    }

    void comparison() {
        const std::vector<PatternRatio> ratios = pattern_ratios(result_);
        if (ratios.empty()) return;
        page_.heading("Comparison of the medians");
        for (const PatternRatio& compared : ratios) {
            page_.paragraph(fmt::format("{} took {:.2f} times as long as {}{}.", compared.pattern->name,
                                        compared.measured, compared.baseline->name,
                                        compared.is_beyond_noise ? "" : ", which these calls cannot tell from noise"));
            page_.paragraph(explanation(compared), "  ");
        }
        note_single_host();
    }

    void replay_total() {
        page_.heading("The whole replay");
        page_.paragraph(fmt::format("{} to move {}", format_time(totals_.time_ns), format_bytes(totals_.traffic.bytes)),
                        "Time          ");
        if (totals_.calls < totals_.planned_calls && totals_.projected_ns) {
            page_.paragraph(format_time(*totals_.projected_ns) + " for all calls", "Projected     ");
        }
        if (result_.nodes.hosts.size() > 1) {
            page_.paragraph(format_bytes(totals_.traffic.busiest_node_bytes) +
                                ", summed over the calls: where links are the limit, time follows this",
                            "Busiest node  ");
        }
        note_single_host();
    }

    void note_single_host() {
        if (crosses_links()) return;
        page_.paragraph("All ranks are on one host and no link was crossed, so these are times of memory and cores.");
    }

    const BenchResult& result_;
    BenchTotals totals_;
    std::vector<const StepResult*> listed_;
    Page page_;
};

}  // namespace

std::string text_bench(const BenchResult& result, TextStyle style) {
    return BenchText(result, style).write();
}

}  // namespace a2ascope
