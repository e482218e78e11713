#include "convert/csv.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include "analysis/world_matrix.hpp"
#include "convert/csv_table.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;
using MaybeNumber = std::optional<std::uint64_t>;

MaybeNumber unless(bool is_unknown, std::uint64_t number) {
    return is_unknown ? std::nullopt : MaybeNumber(number);
}

/// The numbers that the report gives to a kind's pattern and site; 0 for none.
struct KindLabel {
    std::uint32_t pattern = 0;
    std::uint32_t site = 0;

    bool is_exported() const { return site != 0; }
};

std::vector<KindLabel> label_kinds(const Summary& summary, const Pattern* only) {
    std::vector<std::uint32_t> number_of_matrix(summary.profile.matrix_count());
    for (const Pattern& pattern : summary.patterns) number_of_matrix[pattern.matrix] = pattern.number;
    std::vector<KindLabel> labels(summary.profile.kinds.size());
    for (const CallSite& site : summary.sites) {
        for (const KindId kind : site.kinds) {
            const MatrixId matrix = summary.profile.kinds[kind].pattern;
            if (only != nullptr && matrix != only->matrix) continue;
            labels[kind] = {matrix == no_id ? 0 : number_of_matrix[matrix], site.number};
        }
    }
    return labels;
}

/// Returns the number that it gave to each exported call, in the order of `blocks`.
std::vector<std::uint64_t> write_calls(Output& out, const Summary& summary, const BlockSource& blocks,
                                       const std::vector<KindLabel>& labels) {
    struct StoredCall : Call {
        std::size_t index;
    };
    std::vector<StoredCall> calls;
    blocks([&](const CallBlock& block) {
        for (const Call& call : block.calls) {
            if (labels[call.kind].is_exported()) calls.push_back({call, calls.size()});
        }
    });
    std::sort(calls.begin(), calls.end(), [](const StoredCall& a, const StoredCall& b) {
        return std::tie(a.last_arrival_ns, a.index) < std::tie(b.last_arrival_ns, b.index);
    });

    CsvTable table(out, "call,operation,communicator,number,pattern,site,ranks,bytes,last_arrival_ns");
    std::vector<std::uint64_t> numbers(calls.size());
    for (std::size_t number = 0; number < calls.size(); ++number) {
        const StoredCall& call = calls[number];
        const CallKind& kind = summary.profile.kinds[call.kind];
        const KindLabel label = labels[call.kind];
        numbers[call.index] = number;
        table.row(number, kind.operation.name(), call.communicator, call.number,
                  unless(label.pattern == 0, label.pattern), label.site,
                  summary.profile.groups[kind.group].ranks.size(), summary.selection.bytes_per_call(call.kind),
                  unless(call.last_arrival_ns == no_time, call.last_arrival_ns));
    }
    return numbers;
}

void write_times(Output& out, const Profile& profile, const BlockSource& blocks, const std::vector<KindLabel>& labels,
                 const std::vector<std::uint64_t>& call_numbers) {
    CsvTable table(out, "call,rank,arrival_ns,duration_ns,wait_ns");
    std::vector<std::vector<Rank>> ranks_of_group(profile.groups.size());
    std::size_t next_call = 0;
    blocks([&](const CallBlock& block) {
        for (std::size_t index = 0; index < block.calls.size(); ++index) {
            const Call& call = block.calls[index];
            if (!labels[call.kind].is_exported()) continue;
            const std::uint64_t number = call_numbers.at(next_call++);
            const std::uint32_t group = profile.kinds[call.kind].group;
            std::vector<Rank>& ranks = ranks_of_group[group];
            if (ranks.empty()) ranks = sorted_ranks(profile.groups[group]);

            std::size_t position = 0;
            for (const Sample& sample : block.samples_of(index)) {
                const bool no_arrival = sample.early_ns == no_time;
                const bool no_duration = sample.duration_ns == no_time;
                // Rounding can put an arrival near the start of the job before it.
                const std::uint64_t arrival_ns = call.last_arrival_ns - std::min(sample.early_ns, call.last_arrival_ns);
                table.row(number, ranks.at(position++),
                          unless(no_arrival || call.last_arrival_ns == no_time, arrival_ns),
                          unless(no_duration, sample.duration_ns), unless(no_arrival || no_duration, sample.wait_ns()));
            }
        }
    });
}

void write_pairs(Output& out, const Profile& profile, std::span<const Pattern> patterns) {
    CsvTable table(out, "pattern,sender,receiver,bytes");
    for (const Pattern& pattern : patterns) {
        for_each_pair(profile, pattern.matrix, [&](Rank sender, Rank receiver, std::uint64_t bytes) {
            table.row(pattern.number, sender, receiver, bytes);
        });
    }
}

void write_point_to_point(Output& out, const Profile& profile) {
    CsvTable table(out, "sender,receiver,bytes,messages");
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

void write_sites(Output& out, const Summary& summary) {
    CsvTable table(out, "site,operation,calls,bytes,time_ns,wait_ns,function,file,line,module,offset");
    for (const CallSite& site : summary.sites) {
        const Stack& stack = summary.stacks.frames(site.stack);
        const Frame frame = stack.empty() ? Frame{} : application_frames(stack).front();
        table.row(site.number, site.operation.name(), site.usage.calls, site.usage.bytes, site.usage.duration_ns,
                  site.usage.wait_ns, frame.function, frame.file, unless(frame.line == 0, frame.line), frame.module,
                  unless(stack.empty(), frame.offset));
    }
}

void write_ranks(Output& out, const Summary& summary) {
    CsvTable table(out, "rank,host,cores,state,elapsed_ns,calls,time_ns,wait_ns,times_last,wait_caused_ns");
    for (Rank rank = 0; rank < summary.ranks.size(); ++rank) {
        const RankInfo& info = summary.profile.ranks[rank];
        const RankTotals& totals = summary.ranks[rank];
        const auto known = [&](std::uint64_t number) { return unless(info.state == RankState::absent, number); };
        table.row(rank, info.host, info.cores, state_name(info.state), known(info.elapsed_ns), known(totals.calls),
                  known(totals.duration_ns), known(totals.wait_ns), known(totals.times_last),
                  known(totals.wait_caused_ns));
    }
}

void write_hosts(Output& out, const Summary& summary) {
    CsvTable table(out, "host,ranks,sent_on_node,sent_off_node,received_on_node,received_off_node");
    for (std::size_t index = 0; index < summary.host_map.hosts.size(); ++index) {
        const Host& host = summary.host_map.hosts[index];
        const HostTraffic& traffic = summary.traffic.by_host[index];
        table.row(host.name, host.ranks.size(), traffic.on_node_bytes, traffic.sent_off_node_bytes,
                  traffic.on_node_bytes, traffic.received_off_node_bytes);
    }
}

void write_all(const fs::path& folder, const fs::path& source, const Summary& summary, const BlockSource& blocks,
               const Pattern* pattern) {
    std::deque<Output> outputs;
    const auto open = [&](const char* name) -> Output& { return outputs.emplace_back(folder / name, source); };
    const Profile& profile = summary.profile;
    const std::vector<KindLabel> labels = label_kinds(summary, pattern);

    const std::vector<std::uint64_t> call_numbers = write_calls(open("calls.csv"), summary, blocks, labels);
    write_times(open("times.csv"), profile, blocks, labels, call_numbers);
    write_pairs(open("pairs.csv"), profile, pattern == nullptr ? std::span(summary.patterns) : std::span(pattern, 1));
    write_point_to_point(open("point_to_point.csv"), profile);
    write_sites(open("sites.csv"), summary);
    write_ranks(open("ranks.csv"), summary);
    write_hosts(open("hosts.csv"), summary);

    for (Output& output : outputs) output.flush();
    for (Output& output : outputs) output.commit();
}

}  // namespace

void write_csv_tables(const fs::path& folder, const fs::path& source, const Summary& summary, const BlockSource& blocks,
                      const Pattern* pattern) {
    if (folder == "-") throw Error("csv is a folder of several tables, and cannot go to standard output");
    refuse_to_replace(folder, source);
    std::error_code error;
    const bool is_new = fs::create_directory(folder, error);
    if (error) throw Error("cannot make the folder " + folder.string() + ": " + error.message());
    try {
        write_all(folder, source, summary, blocks, pattern);
    } catch (...) {
        if (is_new) fs::remove(folder, error);
        throw;
    }
}

}  // namespace a2ascope
