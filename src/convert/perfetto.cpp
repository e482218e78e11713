#include "convert/perfetto.hpp"

#include <fmt/core.h>

#include <numeric>
#include <unordered_set>

#include "analysis/text.hpp"
#include "convert/tracks.hpp"
#include "present/frames.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t place_width = 60;
constexpr unsigned microsecond_decimals = 3;

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : printable(text)) {
        if (character == '"' || character == '\\') quoted += '\\';
        quoted += character;
    }
    return quoted += '"';
}

/// The parts of an event that all calls from a site share.
struct SiteText {
    std::string transfer_start;
    std::string arguments;
};

SiteText site_text(const CallSite& site, const StackIndex& stacks) {
    const std::string name = site.operation.name();
    SiteText text{fmt::format(R"({{"name":"{}","cat":"transfer")", name),
                  fmt::format(R"(,"args":{{"operation":"{}","site":{})", name, site.number)};
    const std::span<const Frame> frames = application_frames(stacks.frames(site.stack));
    if (!frames.empty()) text.arguments += R"(,"at":)" + json_string(describe_frame(frames.front(), place_width));
    return text;
}

class TraceWriter {
public:
    TraceWriter(Output& out, const Summary& summary, const CallTable& table)
        : out_(out), summary_(summary), table_(table) {
        for (const CallSite& site : summary.sites) sites_.push_back(site_text(site, summary.stacks));
        // Viewers take a thread whose id is that of a process for its main thread.
        while (next_thread_ <= summary.host_map.hosts.size() + 1) next_thread_ *= 10;
    }

    void write(const OnProgress& on_progress) {
        out_.text(R"({"displayTimeUnit":"ns","traceEvents":[)");
        std::vector<Rank> ranks(summary_.profile.run.rank_count);
        std::iota(ranks.begin(), ranks.end(), 0);
        for_each_timeline(table_, ranks, [&](Rank rank, std::span<Stay> stays) {
            write_rank(rank, stays);
            on_progress(ratio(rank + 1, ranks.size()));
        });
        out_.text("\n]}\n");
    }

private:
    void start_event(std::string_view start) { out_.print(std::exchange(separator_, ",\n"), start, track_ids_); }

    /// `what` is "process" or "thread".
    void name_track(std::string_view what, std::string_view name, std::uint64_t sort_index) {
        start_event(fmt::format(R"({{"name":"{}_name","ph":"M")", what));
        out_.print(R"(,"args":{"name":)", json_string(name), "}}");
        start_event(fmt::format(R"({{"name":"{}_sort_index","ph":"M")", what));
        out_.print(R"(,"args":{"sort_index":)", sort_index, "}}");
    }

    void write_rank(Rank rank, std::span<Stay> stays) {
        const std::vector<Host>& hosts = summary_.host_map.hosts;
        const std::size_t host = std::min<std::size_t>(summary_.host_map.host_of_rank[rank], hosts.size());
        const auto write_track = [&](const Track& track, std::string_view name) {
            track_ids_ = fmt::format(R"(,"pid":{},"tid":{})", host + 1, next_thread_);
            if (named_hosts_.insert(host).second) {
                name_track("process", host < hosts.size() ? hosts[host].name : "unknown host", host);
            }
            name_track("thread", name, next_thread_++);
            for (std::size_t index = 0; index < track.size(); ++index) {
                write_stay(*track[index], index + 1 < track.size() ? track[index + 1]->start_ns : no_time);
            }
        };

        std::vector<Track> tracks = blocking_tracks(stays);
        if (tracks.empty()) tracks.emplace_back();
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            write_track(tracks[track],
                        track == 0 ? fmt::format("rank {}", rank) : fmt::format("rank {} concurrent {}", rank, track));
        }
        std::size_t number = 0;
        for (const Track& track : nonblocking_tracks(stays)) {
            write_track(track, fmt::format("rank {} non-blocking {}", rank, ++number));
        }
    }

    void write_stay(const Stay& stay, std::uint64_t next_start_ns) {
        if (!stay.returned) {
            start_event(R"({"name":"Never returned","cat":"unfinished","ph":"i","s":"t")");
            write_time(R"(,"ts":)", stay.start_ns);
            return write_arguments(stay.call);
        }
        if (stay.ready_ns > stay.start_ns) {
            write_slice(R"({"name":"Waiting","cat":"waiting")", stay.call, stay.start_ns, stay.ready_ns, true);
        }
        write_slice(sites_[table_.label(table_.calls()[stay.call]).site - 1].transfer_start, stay.call, stay.ready_ns,
                    stay.end_ns, stay.end_ns == next_start_ns);
    }

    void write_slice(std::string_view start, std::uint32_t call, std::uint64_t from_ns, std::uint64_t to_ns,
                     bool touches_next) {
        // Viewers add times as floating-point numbers, by which slices that touch could overlap.
        if (touches_next && to_ns > from_ns) --to_ns;
        start_event(start);
        write_time(R"(,"ph":"X","ts":)", from_ns);
        write_time(R"(,"dur":)", to_ns - from_ns);
        write_arguments(call);
    }

    void write_time(std::string_view key, std::uint64_t time_ns) {
        out_.text(key);
        out_.fixed_point(time_ns, microsecond_decimals);
    }

    void write_arguments(std::uint32_t index) {
        const Call& call = table_.calls()[index];
        const KindLabel label = table_.label(call);
        out_.text(sites_[label.site - 1].arguments);
        if (label.pattern != 0) out_.print(R"(,"pattern":)", label.pattern);
        out_.print(R"(,"bytes":)", summary_.selection.bytes_per_call(call.kind), R"(,"call":)", index, "}}");
    }

    Output& out_;
    const Summary& summary_;
    const CallTable& table_;
    std::vector<SiteText> sites_;
    std::unordered_set<std::size_t> named_hosts_;
    std::uint64_t next_thread_ = 1000;
    std::string track_ids_;
    std::string_view separator_ = "\n";
};

}  // namespace

void write_perfetto_trace(Output& out, const Summary& summary, const CallTable& table, const OnProgress& on_progress) {
    TraceWriter(out, summary, table).write(on_progress);
}

}  // namespace a2ascope
