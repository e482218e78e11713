#include "present/diff.hpp"
#include "present/json_parts.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 2> run_keys{"a", "b"};
constexpr std::array<std::string_view, all_metrics.size()> metric_keys{"calls", "time_per_rank_ns", "wait_per_rank_ns",
                                                                       "bytes", "off_node_bytes"};
constexpr std::array<std::string_view, 5> trend_names{"unknown", "same", "within-noise", "lower", "higher"};

/// `describe(run, number)` adds to the object of each run that has it.
template <class Describe>
void write_compared(JsonWriter& json, const Compared& compared, Describe&& describe) {
    for (std::size_t run = 0; run < 2; ++run) {
        if (!compared.is_in(run)) {
            json.member_if(false, run_keys[run], "");
            continue;
        }
        json.key(run_keys[run]).object([&] {
            describe(run, compared.numbers[run]);
            for (const Metric metric : all_metrics) {
                const std::optional<Amount>& amount = compared.costs[run][metric];
                json.member_if(amount.has_value(), metric_keys[static_cast<std::size_t>(metric)],
                               amount.value_or(Amount{}).value);
            }
        });
    }
    json.key("change").object([&] {
        for (const Metric metric : all_metrics) {
            json.member(metric_keys[static_cast<std::size_t>(metric)],
                        trend_names[static_cast<std::size_t>(compared.trend(metric))]);
        }
    });
}

void write_runs(JsonWriter& json, const Comparison& comparison, const RunPaths& paths) {
    for (std::size_t run = 0; run < 2; ++run) {
        const Summary& summary = *comparison.runs[run];
        json.key(run_keys[run]).object([&] {
            json.member("path", paths[run]);
            json.member("ranks", summary.profile.run.rank_count);
            json.member_if(!summary.host_map.hosts.empty(), "hosts", summary.host_map.hosts.size());
            json.member("complete", summary.profile.complete());
            json.member_if(summary.time.has_elapsed, "elapsed_ns", summary.time.elapsed_ns);
        });
    }
}

}  // namespace

void write_json_diff(std::ostream& out, const Comparison& comparison, const RunPaths& paths) {
    const auto nothing_more = [](std::size_t, std::uint32_t) {};
    JsonWriter json(out);
    json.object([&] {
        write_runs(json, comparison, paths);
        json.key("caveats").objects(describe_caveats(comparison), [&](const Caveat& caveat) {
            json.member("kind", caveat.kind);
            json.member("message", caveat.message);
        });
        json.key("total").object([&] { write_compared(json, comparison.total, nothing_more); });
        json.key("operations").objects(comparison.operations, [&](const Compared& operation) {
            json.member("name", Operation::from_index(operation.any_number() - 1).name());
            write_compared(json, operation, nothing_more);
        });
        json.member("call_site_count", comparison.sites.count);
        json.key("call_sites").objects(comparison.sites.top, [&](const Compared& compared) {
            json.member("operation", comparison.any_site(compared).operation.name());
            write_compared(json, compared, [&](std::size_t run, std::uint32_t number) {
                const Summary& summary = *comparison.runs[run];
                json.member("id", number);
                write_call_place(json, summary.stacks.frames(summary.sites[number - 1].stack));
            });
        });
        json.member("pattern_count", comparison.patterns.count);
        json.key("patterns").objects(comparison.patterns.top, [&](const Compared& pattern) {
            write_compared(json, pattern, [&](std::size_t, std::uint32_t number) { json.member("id", number); });
        });
    });
}

}  // namespace a2ascope
