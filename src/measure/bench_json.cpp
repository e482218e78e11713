#include "measure/bench_summary.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {
namespace {

void write_node_traffic(JsonWriter& json, const NodeTraffic& traffic) {
    json.member("bytes", traffic.bytes);
    json.member("off_node_bytes", traffic.off_node_bytes);
    json.member("busiest_node_bytes", traffic.busiest_node_bytes);
    json.key("nodes").objects(traffic.by_node, [&](const HostTraffic& node) {
        json.member("on_node_bytes", node.on_node_bytes);
        json.member("sent_off_node_bytes", node.sent_off_node_bytes);
        json.member("received_off_node_bytes", node.received_off_node_bytes);
    });
}

void write_step(JsonWriter& json, const StepResult& step) {
    const TimeDistribution& times = step.times;
    json.member("name", step.name);
    json.member("calls", times.count);
    json.member("planned_calls", step.planned_calls);
    json.key("served_by").values(step.served_by);
    for (const auto& [name, time_ns] : {std::pair{"total_ns", times.total_ns},
                                        {"mean_ns", times.mean_ns},
                                        {"min_ns", times.min_ns},
                                        {"p5_ns", times.p5_ns},
                                        {"median_ns", times.median_ns},
                                        {"p95_ns", times.p95_ns},
                                        {"p99_ns", times.p99_ns},
                                        {"max_ns", times.max_ns},
                                        {"median_low_ns", times.median_low_ns},
                                        {"median_high_ns", times.median_high_ns}}) {
        json.member_if(times.count > 0, name, time_ns);
    }
    json.key("per_call").object([&] { write_node_traffic(json, step.traffic); });
}

void write_coverage(JsonWriter& json, const Coverage& coverage) {
    for (const auto& [name, part] : {std::pair{"replayed", coverage.replayed}, {"recorded", coverage.recorded}}) {
        json.key(name).object([&json, &counted = part] {
            json.member("patterns", counted.patterns);
            json.member("calls", counted.calls);
            json.member("bytes", counted.bytes);
        });
    }
    json.member("point_to_point_bytes", coverage.point_to_point_bytes);
    json.member("point_to_point_replayed", coverage.replays_point_to_point);
    json.member("other_collective_calls", coverage.other_calls);
}

}  // namespace

void write_json_bench(std::ostream& out, const BenchResult& result) {
    JsonWriter json(out);
    const BenchTotals totals = totals_of(result);
    json.object([&] {
        json.member("ranks", result.rank_count);
        json.member("hosts", result.host_count);
        json.member("mpi_library", result.library);
        json.member_if(!result.algorithm.empty(), "algorithm", result.algorithm);
        json.member("complete", totals.calls == totals.planned_calls);
        json.member("byte_factor", result.byte_factor);
        json.member("nodes_are_hosts", result.nodes.hosts.size() == result.host_count);
        json.key("nodes").objects(result.nodes.hosts, [&](const Host& node) {
            json.member("name", node.name);
            json.key("ranks").values(node.ranks);
        });
        json.key("patterns").objects(result.steps, [&](const StepResult& step) { write_step(json, step); });
        json.key("comparisons").objects(pattern_ratios(result), [&](const PatternRatio& compared) {
            json.member("pattern", compared.pattern->name);
            json.member("baseline", compared.baseline->name);
            json.member("measured_ratio", compared.measured);
            json.member_if(compared.predicted.has_value(), "predicted_ratio", compared.predicted.value_or(0));
            json.member("beyond_noise", compared.is_beyond_noise);
        });
        json.key("total").object([&] {
            json.member("calls", totals.calls);
            json.member("time_ns", totals.time_ns);
            json.member_if(totals.projected_ns.has_value(), "projected_ns", totals.projected_ns.value_or(0));
            write_node_traffic(json, totals.traffic);
        });
        if (!result.coverage) return;
        json.key("replay").object([&] {
            json.member("call_factor", result.call_factor);
            write_coverage(json, *result.coverage);
        });
    });
}

}  // namespace a2ascope
