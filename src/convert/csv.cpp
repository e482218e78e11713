#include "convert/csv.hpp"

#include <algorithm>

#include "analysis/world_matrix.hpp"
#include "convert/call_table.hpp"
#include "convert/csv_table.hpp"
#include "convert/output_folder.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope {
namespace {

using MaybeNumber = std::optional<std::uint64_t>;

MaybeNumber known_if(bool is_known, std::uint64_t number) {
    return is_known ? MaybeNumber(number) : std::nullopt;
}

/// Whether a file is an earlier export of the table. Releases add columns at the end, so it may lack the last ones; a
/// file with other columns is a user's work.
bool is_table_of(std::string_view header, std::string_view start_of_file) {
    constexpr std::ptrdiff_t fewest_columns = 4;
    const std::string columns = std::string(start_of_file.substr(0, start_of_file.find('\n'))) + ',';
    return std::ranges::count(columns, ',') >= fewest_columns && (std::string(header) + ',').starts_with(columns);
}

void write_calls(CsvTable& table, const Summary& summary, const CallTable& calls) {
    const bool has_timestamps = summary.profile.run.has_timestamps();
    std::size_t number = 0;
    for (const CallTable::Entry& call : calls.calls()) {
        const CallKind& kind = calls.kind(call);
        const KindLabel label = calls.label(call);
        table.row(number++, kind.operation.name(), call.communicator, call.number,
                  known_if(label.pattern != 0, label.pattern), label.site, calls.ranks(call).size(),
                  known_if(!kind.lacks_counts(), summary.selection.bytes_per_call(call.kind)),
                  known_if(has_timestamps, call.order), name_of(kind.served_by));
    }
}

void write_times(CsvTable& table, const CallTable& calls, const OnProgress& on_progress) {
    const RunInfo& run = calls.profile().run;
    std::size_t number = 0;
    for (const CallTable::Entry& call : calls.calls()) {
        const Rank* rank = calls.ranks(call).data();
        for (const Sample& sample : calls.samples(call)) {
            const bool arrived = sample.early_ns != no_time;
            const bool returned = sample.duration_ns != no_time;
            // Rounding can put an arrival near the start of the job before it.
            const std::uint64_t arrival_ns = call.order - std::min(sample.early_ns, call.order);
            const std::uint64_t wait_ns = calls.wait_ns(sample);
            table.row(number, *rank++, known_if(arrived && run.has_timestamps(), arrival_ns),
                      known_if(returned, sample.duration_ns), known_if(wait_ns != no_time, wait_ns));
        }
        on_progress(ratio(++number, calls.calls().size()));
    }
}

void write_pairs(CsvTable& table, const Profile& profile, std::span<const Pattern> patterns) {
    for (const Pattern& pattern : patterns) {
        for_each_pair(profile, pattern.matrix, [&](Rank sender, Rank receiver, std::uint64_t bytes) {
            table.row(pattern.number, sender, receiver, bytes);
        });
    }
}

void write_point_to_point(CsvTable& table, const Profile& profile) {
    std::vector<Run> byte_runs;
    for (Rank sender = 0; sender < profile.point_to_point.size(); ++sender) {
        byte_runs.clear();
        for_each_run(profile.row(profile.point_to_point[sender].bytes), [&](Run run) { byte_runs.push_back(run); });
        // Messages lead, because empty ones have no bytes.
        auto run = byte_runs.begin();
        for_each_cell(profile.row(profile.point_to_point[sender].messages), [&](Rank receiver, std::uint64_t messages) {
            while (run != byte_runs.end() && run->end <= receiver) ++run;
            const std::uint64_t bytes = run != byte_runs.end() && run->begin <= receiver ? run->value : 0;
            table.row(sender, receiver, bytes, messages);
        });
    }
}

void write_sites(CsvTable& table, const Summary& summary) {
    for (const CallSite& site : summary.sites) {
        const Stack& stack = summary.stacks.frames(site.stack);
        const Frame frame = stack.empty() ? Frame{} : application_frames(stack).front();
        const Usage& usage = site.usage;
        table.row(site.number, site.operation.name(), usage.calls, known_if(usage.known.bytes, usage.bytes),
                  known_if(usage.known.durations, usage.duration_ns), known_if(usage.known.waits, usage.wait_ns),
                  frame.function, frame.file, known_if(frame.line != 0, frame.line), frame.module,
                  known_if(!stack.empty(), frame.offset));
    }
}

void write_ranks(CsvTable& table, const Summary& summary) {
    for (Rank rank = 0; rank < summary.ranks.size(); ++rank) {
        const RankInfo& info = summary.profile.ranks[rank];
        const RankTotals& totals = summary.ranks[rank];
        const bool is_present = info.state != RankState::absent;
        const Known known = is_present ? summary.known_of_rank[rank] : Known{};
        table.row(rank, info.host, info.cores, state_name(info.state),
                  known_if(is_present && summary.time.has_elapsed, info.elapsed_ns), known_if(is_present, totals.calls),
                  known_if(known.durations, totals.duration_ns), known_if(known.waits, totals.wait_ns),
                  known_if(known.waits, totals.times_last), known_if(known.waits, totals.wait_caused_ns));
    }
}

void write_hosts(CsvTable& table, const Summary& summary) {
    for (std::size_t index = 0; index < summary.host_map.hosts.size(); ++index) {
        const Host& host = summary.host_map.hosts[index];
        const HostTraffic& traffic = summary.traffic.by_host[index];
        const auto known = [&](std::uint64_t bytes) { return known_if(summary.time.known.bytes, bytes); };
        table.row(host.name, host.ranks.size(), known(traffic.on_node_bytes), known(traffic.sent_off_node_bytes),
                  known(traffic.on_node_bytes), known(traffic.received_off_node_bytes));
    }
}

}  // namespace

void write_csv_tables(const std::filesystem::path& folder, const std::filesystem::path& source, const Summary& summary,
                      const BlockSource& blocks, const Pattern* pattern, const OnProgress& on_progress) {
    const Profile& profile = summary.profile;
    const CallTable calls(summary, blocks, pattern);
    OutputFolder output(folder, source);
    const auto add = [&](const char* name, std::string_view header, auto write_rows, const auto&... data) {
        const auto write = [&](Output& out) {
            CsvTable table(out, header);
            write_rows(table, data...);
        };
        output.add(name, write, [&](std::string_view start) { return is_table_of(header, start); });
    };
    // The small ones come first, in case a file is in the way.
    add("hosts.csv", "host,ranks,sent_on_node,sent_off_node,received_on_node,received_off_node", write_hosts, summary);
    add("ranks.csv", "rank,host,cores,state,elapsed_ns,calls,time_ns,wait_ns,times_last,wait_caused_ns", write_ranks,
        summary);
    add("sites.csv", "site,operation,calls,bytes,time_ns,wait_ns,function,file,line,module,offset", write_sites,
        summary);
    add("point_to_point.csv", "sender,receiver,bytes,messages", write_point_to_point, profile);
    add("pairs.csv", "pattern,sender,receiver,bytes", write_pairs, profile,
        pattern == nullptr ? std::span(summary.patterns) : std::span(pattern, 1));
    add("calls.csv", "call,operation,communicator,number,pattern,site,ranks,bytes,last_arrival_ns,algorithm",
        write_calls, summary, calls);
    add("times.csv", "call,rank,arrival_ns,duration_ns,wait_ns", write_times, calls, on_progress);
    output.commit();
}

}  // namespace a2ascope
