#include "view/run_views.hpp"

#include "analysis/message_sizes.hpp"
#include "analysis/rank_traffic.hpp"
#include "present/frames.hpp"
#include "present/json_parts.hpp"
#include "present/quantities.hpp"
#include "present/report.hpp"
#include "present/run_text.hpp"
#include "view/finding_views.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t listed_sites = 10;
constexpr std::size_t listed_late_ranks = 10;
constexpr std::size_t listed_rank_ranges = 3;
constexpr std::size_t site_frame_width = 110;

void write_job(JsonWriter& json, const Summary& summary) {
    const RunInfo& run = summary.profile.run;
    write_run(json, summary);
    json.member("command_line", command_line(run.command));
    json.member_if(run.started_unix_ns != 0, "started", format_date(run.started_unix_ns));
    json.member("clock_sentence", clock_sentence(summary.clock));
    json.member_if(!run.recorded_operations.all(), "recorded_only", operation_list(run.recorded_operations));
    json.member_if(!summary.selection.operations().all(), "shown_only", operation_list(summary.selection.operations()));
    json.key("host_names").array([&] {
        for (const Host& host : summary.host_map.hosts) json.value(host.name);
    });
    json.key("short_host_names").values(short_host_names(summary.host_map));
    json.key("host_of_rank").array([&] {
        for (const std::uint32_t host : summary.host_map.host_of_rank) host == no_id ? json.null() : json.value(host);
    });
    json.key("known").object([&] {
        json.member("bytes", summary.time.known.bytes);
        json.member("durations", summary.time.known.durations);
        json.member("waits", summary.time.known.waits);
        json.member("timestamps", run.has_timestamps());
        json.member("separate_waits", run.has_separate_waits());
    });
    json.member_if(run.origin == Origin::recorded, "point_to_point_bytes", summary.point_to_point.bytes);
}

/// Where the time goes, for the mean rank.
void write_time_parts(JsonWriter& json, const RunTime& time) {
    const auto part = [&](std::string_view name, bool is_known, std::uint64_t summed_ns) {
        json.member_if(is_known, name, time.per_rank_ns(summed_ns));
    };
    json.key("time").object([&] {
        part("in_calls_ns", time.known.durations, time.blocking.duration_ns);
        part("waiting_ns", time.known.waits, time.blocking.wait_ns);
        part("transfer_ns", time.has_elapsed, transfer_ns(time.blocking));
        part("nonblocking_ns", time.has_elapsed, time.nonblocking_busy_ns);
        part("rest_ns", time.has_elapsed, time.all_ranks_ns - std::min(time.all_ranks_ns, time.collective_ns()));
    });
}

void write_cost(JsonWriter& json, const Usage& usage, const RunTime& time) {
    write_usage(json, usage);
    json.member_if(usage.known.durations, "rank_time_ns", time.per_rank_ns(usage.duration_ns));
    json.member_if(usage.known.waits, "rank_wait_ns", time.per_rank_ns(usage.wait_ns));
    json.member_if(usage.known.durations, "time_share", time.share(usage.duration_ns));
}

void write_costliest_sites(JsonWriter& json, const Summary& summary, const Listing& listing) {
    std::vector<StackId> stacks;
    stacks.reserve(listing.sites.size());
    for (const CallSite* site : listing.sites) stacks.push_back(site->stack);
    const std::vector<std::vector<const Frame*>> telling = summary.stacks.telling_frames(stacks);
    auto frames = telling.begin();
    json.member("call_site_count", summary.sites.size());
    json.key("call_sites").objects(listing.sites, [&](const CallSite* site) {
        json.member("id", site->number);
        json.member("operation", site->operation.name());
        write_cost(json, site->usage, summary.time);
        json.key("frames").array([&] {
            for (const Frame* frame : *frames) json.value(describe_frame(*frame, site_frame_width));
        });
        ++frames;
    });
}

void write_rank_traffic(JsonWriter& json, const Summary& summary, const HeatMap& sum) {
    const MapTotals all = map_totals(sum);
    const MapTotals on_node = on_node_totals(sum, summary.host_map);
    json.key("sent").values(all.sent);
    json.key("received").values(all.received);
    json.key("sent_on_node").values(on_node.sent);
    json.key("received_on_node").values(on_node.received);
    json.member("unplaced_bytes", summary.traffic.unplaced_bytes);
}

void write_rank_times(JsonWriter& json, const Summary& summary) {
    const auto column = [&](std::string_view name, bool Known::*is_known, std::uint64_t RankTotals::*figure) {
        json.key(name).array([&] {
            for (Rank rank = 0; rank < summary.ranks.size(); ++rank) {
                summary.known_of_rank[rank].*is_known ? json.value(summary.ranks[rank].*figure) : json.null();
            }
        });
    };
    column("time_ns", &Known::durations, &RankTotals::duration_ns);
    column("wait_ns", &Known::waits, &RankTotals::wait_ns);
    column("times_last", &Known::waits, &RankTotals::times_last);
    json.key("rank_wait_caused_ns").array([&] {
        for (const RankTotals& totals : summary.ranks) json.value(summary.time.per_rank_ns(totals.wait_caused_ns));
    });

    const std::vector<Rank> late = late_ranks(summary.ranks);
    const std::uint64_t all_caused_ns = all_wait_caused_ns(summary.ranks);
    json.key("late").objects(std::span(late).first(std::min(late.size(), listed_late_ranks)), [&](Rank rank) {
        json.member("rank", rank);
        json.member("calls", summary.ranks[rank].calls);
        json.member("share", ratio(summary.ranks[rank].wait_caused_ns, all_caused_ns));
    });
}

void write_message_sizes(JsonWriter& json, const Summary& summary) {
    const SizeHistogram histogram = message_sizes(summary.profile, summary.patterns);
    std::size_t begin = 0;
    std::size_t end = histogram.size();
    while (begin < end && histogram[begin].messages == 0) ++begin;
    while (begin < end && histogram[end - 1].messages == 0) --end;
    std::size_t power = begin;
    json.key("sizes").objects(std::span(histogram).subspan(begin, end - begin), [&](const SizeClass& size_class) {
        json.member("from_bytes", std::uint64_t{1} << power++);
        json.member("messages", size_class.messages);
        json.member("bytes", size_class.bytes);
    });
}

}  // namespace

void write_run_view(JsonWriter& json, const Summary& summary, std::string_view name) {
    const Listing listing(summary, std::nullopt, listed_sites);
    Usage all;
    for (const OperationUsage& operation : summary.operations) all += operation.usage;

    json.member("name", name);
    write_job(json, summary);
    write_time_parts(json, summary.time);
    write_usage(json, all);
    json.member("pattern_count", summary.patterns.size());
    json.key("operations").objects(listing.operations, [&](const OperationUsage* listed) {
        json.member("operation", listed->operation.name());
        write_cost(json, listed->usage, summary.time);
    });
    write_algorithms(json, summary);
    write_costliest_sites(json, summary, listing);
    write_finding_counts(json, summary);
    write_advice(json, summary);
}

void write_ranks_view(JsonWriter& json, const Summary& summary, const HeatMap& sum) {
    auto traffic = summary.traffic.by_host.begin();
    json.key("hosts").objects(summary.host_map.hosts, [&](const Host& host) {
        json.member("ranks", format_rank_list(host.ranks, listed_rank_ranges));
        json.member("on_node", traffic->on_node_bytes);
        json.member("sent_off_node", traffic->sent_off_node_bytes);
        json.member("received_off_node", traffic->received_off_node_bytes);
        ++traffic;
    });
    write_rank_traffic(json, summary, sum);
    write_rank_times(json, summary);
    write_message_sizes(json, summary);
}

}  // namespace a2ascope
