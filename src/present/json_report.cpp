#include <array>

#include "analysis/shape.hpp"
#include "present/advice_text.hpp"
#include "present/finding_text.hpp"
#include "present/json_writer.hpp"
#include "present/report.hpp"

namespace a2ascope {
namespace {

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

void write_patterns(JsonWriter& json, const Summary& summary, const Listing& listing) {
    std::array<std::string, Operation::count> names;
    for (std::uint32_t index = 0; index < names.size(); ++index) names[index] = Operation::from_index(index).name();

    json.key("patterns").objects(listing.patterns, [&](const Pattern* pattern) {
        const MatrixStatistics matrix = matrix_statistics(summary.profile, pattern->matrix);
        json.member("id", pattern->number);
        json.member("calls", pattern->usage.calls);
        json.member("bytes_per_call", pattern->bytes_per_call);
        json.member("ranks", matrix.ranks);
        json.member("nonzero_pairs", matrix.all.count);
        json.member("shape", shape_name(matrix.shape()));
        json.member("min_message_bytes", matrix.all.min_bytes);
        json.member("mean_message_bytes", ratio(matrix.all.bytes, matrix.all.count));
        json.member("max_message_bytes", matrix.all.max_bytes);
        write_times(json, pattern->usage, pattern->usage.known);
        json.key("operations").array([&] {
            for (std::uint32_t index = 0; Operation::from_index(index).is_all_to_all(); ++index) {
                if (pattern->operations[index]) json.value(names[index]);
            }
        });
    });
}

void write_place(JsonWriter& json, const Frame& frame) {
    json.member("function", frame.function);
    json.member("file", frame.file);
    json.member("line", frame.line);
}

void write_stack(JsonWriter& json, const Stack& stack) {
    json.key("stack").objects(stack, [&](const Frame& frame) {
        write_place(json, frame);
        json.member("module", frame.module);
        json.member("offset", frame.offset);
    });
}

void write_call_sites(JsonWriter& json, const Summary& summary, const Listing& listing) {
    json.key("call_sites").objects(listing.sites, [&](const CallSite* site) {
        const Stack& stack = summary.stacks.frames(site->stack);
        json.member("id", site->number);
        json.member("operation", site->operation.name());
        write_usage(json, site->usage);
        write_place(json, stack.empty() ? Frame{} : application_frames(stack).front());
        write_stack(json, stack);
        json.key("other_stacks")
            .objects(other_stacks(summary.profile, summary.stacks, *site), [&](const RanksAtStack& other) {
                json.key("ranks").values(other.ranks);
                write_stack(json, summary.stacks.frames(other.stack));
            });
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

void write_ranks(JsonWriter& json, const Summary& summary) {
    const auto write_lateness = [&](Rank rank) {
        json.member("rank", rank);
        json.member("host", summary.profile.ranks[rank].host);
        json.member("calls", summary.ranks[rank].calls);
        json.member_if(summary.known_of_rank[rank].waits, "times_last", summary.ranks[rank].times_last);
        json.member_if(summary.known_of_rank[rank].waits, "wait_caused_ns", summary.ranks[rank].wait_caused_ns);
    };
    Rank rank = 0;
    json.key("rank_details").objects(summary.profile.ranks, [&](const RankInfo& info) {
        write_lateness(rank);
        write_times(json, summary.ranks[rank], summary.known_of_rank[rank]);
        json.member_if(summary.time.has_elapsed, "elapsed_ns", info.elapsed_ns);
        json.member("cores", info.cores);
        json.member("state", state_name(info.state));
        ++rank;
    });
    json.key("late_ranks").objects(late_ranks(summary.ranks), write_lateness);
}

}  // namespace

void write_json_report(std::ostream& out, const Summary& summary, const ReportOptions& options) {
    const Listing listing(summary, options.sort, options.top.value_or(SIZE_MAX));
    JsonWriter json(out);
    json.object([&] {
        write_run(json, summary);
        json.key("operations").objects(listing.operations, [&](const OperationUsage* listed) {
            json.member("name", listed->operation.name());
            write_usage(json, listed->usage);
        });
        json.member("pattern_count", summary.patterns.size());
        write_patterns(json, summary, listing);
        json.member("call_site_count", summary.sites.size());
        write_call_sites(json, summary, listing);
        write_hosts(json, summary);
        write_ranks(json, summary);
        json.key("point_to_point").object([&] {
            const bool is_recorded = summary.profile.run.origin == Origin::recorded;
            json.member_if(is_recorded, "bytes", summary.point_to_point.bytes);
            json.member_if(is_recorded, "messages", summary.point_to_point.messages);
        });
        json.key("findings").objects(describe_findings(summary), [&](const FindingText& finding) {
            json.member("kind", finding.kind);
            json.member("severity", finding.severity);
            json.member("message", finding.message);
        });
        json.key("advice").objects(describe_advice(summary), [&](const AdviceText& advice) {
            json.member("kind", advice.kind);
            json.member("message", advice.message);
            json.member("evidence", advice.evidence);
        });
    });
}

}  // namespace a2ascope
