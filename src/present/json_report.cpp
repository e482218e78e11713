#include "present/json_parts.hpp"
#include "present/report.hpp"

namespace a2ascope {
namespace {

void write_call_sites(JsonWriter& json, const Summary& summary, const Listing& listing) {
    json.key("call_sites").objects(listing.sites, [&](const CallSite* site) {
        const Stack& stack = summary.stacks.frames(site->stack);
        json.member("id", site->number);
        json.member("operation", site->operation.name());
        write_usage(json, site->usage);
        write_call_place(json, stack);
        write_stack(json, stack);
        json.key("other_stacks")
            .objects(other_stacks(summary.profile, summary.stacks, *site), [&](const RanksAtStack& other) {
                json.key("ranks").values(other.ranks);
                write_stack(json, summary.stacks.frames(other.stack));
            });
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
        write_algorithms(json, summary);
        json.member("pattern_count", summary.patterns.size());
        json.key("patterns").objects(listing.patterns, [&](const Pattern* pattern) {
            write_pattern(json, summary.profile, *pattern);
        });
        json.member("call_site_count", summary.sites.size());
        write_call_sites(json, summary, listing);
        write_hosts(json, summary);
        write_ranks(json, summary);
        json.key("point_to_point").object([&] {
            const bool is_recorded = summary.profile.run.origin == Origin::recorded;
            json.member_if(is_recorded, "bytes", summary.point_to_point.bytes);
            json.member_if(is_recorded, "messages", summary.point_to_point.messages);
        });
        write_findings(json, summary);
        write_advice(json, summary);
    });
}

}  // namespace a2ascope
