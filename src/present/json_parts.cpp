#include "present/json_parts.hpp"

#include <array>

#include "analysis/shape.hpp"
#include "present/advice_text.hpp"
#include "present/finding_text.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope {
namespace {

void write_place(JsonWriter& json, const Frame& frame) {
    json.member("function", frame.function);
    json.member("file", frame.file);
    json.member("line", frame.line);
}

}  // namespace

void write_run(JsonWriter& json, const Summary& summary) {
    const RunInfo& run = summary.profile.run;
    json.member("ranks", run.rank_count);
    json.member("complete", summary.profile.complete());
    json.key("command").values(run.command);
    json.member("mpi_library", run.mpi_library);
    json.member("job_id", run.job_id);
    json.member("origin", std::string_view(run.origin == Origin::recorded ? "recorded" : "collective_profiler"));
    json.member_if(run.has_timestamps(), "started_unix_ns", run.started_unix_ns);
    json.member_if(summary.time.has_elapsed, "elapsed_ns", summary.time.elapsed_ns);
    json.member_if(summary.time.has_elapsed, "collective_share", summary.time.collective_share());
    json.member("precision", ratio(run.precision_ppm, 1'000'000));
    json.key("clock").object([&] {
        json.member("alignment", summary.clock.name());
        json.member_if(!summary.clock.by_barrier, "error_ns", summary.clock.error_ns);
    });
}

void write_times(JsonWriter& json, const CallTotals& totals, Known known) {
    json.member_if(known.durations, "time_ns", totals.duration_ns);
    json.member_if(known.waits, "wait_ns", totals.wait_ns);
}

void write_usage(JsonWriter& json, const Usage& usage) {
    json.member("calls", usage.calls);
    json.member_if(usage.known.bytes, "bytes", usage.bytes);
    write_times(json, usage, usage.known);
}

void write_pattern(JsonWriter& json, const Profile& profile, const Pattern& pattern) {
    static const auto names = [] {
        std::array<std::string, Operation::count> all;
        for (std::uint32_t index = 0; index < all.size(); ++index) all[index] = Operation::from_index(index).name();
        return all;
    }();
    const MatrixStatistics matrix = matrix_statistics(profile, pattern.matrix);
    json.member("id", pattern.number);
    json.member("calls", pattern.usage.calls);
    json.member("bytes_per_call", pattern.bytes_per_call);
    json.member("ranks", matrix.ranks);
    json.member("nonzero_pairs", matrix.all.count);
    json.member("shape", shape_name(matrix.shape()));
    json.member("min_message_bytes", matrix.all.min_bytes);
    json.member("mean_message_bytes", ratio(matrix.all.bytes, matrix.all.count));
    json.member("max_message_bytes", matrix.all.max_bytes);
    write_times(json, pattern.usage, pattern.usage.known);
    json.key("operations").array([&] {
        for (std::uint32_t index = 0; Operation::from_index(index).is_all_to_all(); ++index) {
            if (pattern.operations[index]) json.value(names[index]);
        }
    });
    if (pattern.served_by.empty()) return;
    json.key("algorithms").array([&] {
        for (const ServedBy server : pattern.served_by) json.value(name_of(server));
    });
}

void write_algorithms(JsonWriter& json, const Summary& summary) {
    json.key("algorithms").objects(summary.algorithms, [&](const AlgorithmUsage& served) {
        json.member("operation", served.operation.name());
        json.member("algorithm", name_of(served.served_by));
        write_usage(json, served.usage);
    });
}

void write_call_place(JsonWriter& json, const Stack& stack) {
    write_place(json, stack.empty() ? Frame{} : application_frames(stack).front());
}

void write_stack(JsonWriter& json, const Stack& stack) {
    json.key("stack").objects(stack, [&](const Frame& frame) {
        write_place(json, frame);
        json.member("module", frame.module);
        json.member("offset", frame.offset);
    });
}

void write_hosts(JsonWriter& json, const Summary& summary) {
    std::size_t index = 0;
    json.key("hosts").objects(summary.host_map.hosts, [&](const Host& host) {
        const HostTraffic& traffic = summary.traffic.by_host[index++];
        json.member("name", host.name);
        json.key("ranks").values(host.ranks);
        json.member_if(summary.time.known.bytes, "sent_on_node", traffic.on_node_bytes);
        json.member_if(summary.time.known.bytes, "sent_off_node", traffic.sent_off_node_bytes);
        json.member_if(summary.time.known.bytes, "received_on_node", traffic.on_node_bytes);
        json.member_if(summary.time.known.bytes, "received_off_node", traffic.received_off_node_bytes);
    });
}

void write_findings(JsonWriter& json, const Summary& summary) {
    json.member("checked", summary.profile.checked);
    json.key("findings").objects(describe_findings(summary), [&](const FindingText& finding) {
        json.member("kind", finding.kind);
        json.member("severity", finding.severity);
        json.member("message", finding.message);
        if (finding.sides.empty()) return;
        json.member("count", finding.count);
        json.key("sides").objects(finding.sides, [&](const FindingSide& side) {
            json.key("ranks").values(side.ranks);
            json.member("action", side.action);
            json.member("place", call_place(side.stack));
            write_stack(json, side.stack);
        });
    });
}

void write_advice(JsonWriter& json, const Summary& summary) {
    json.key("advice").objects(describe_advice(summary), [&](const AdviceText& advice) {
        json.member("kind", advice.kind);
        json.member("message", advice.message);
        json.member("evidence", advice.evidence);
    });
}

}  // namespace a2ascope
