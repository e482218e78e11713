#include "survey/curves.hpp"

#include <algorithm>
#include <bit>

#include "survey/sweep.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t largest_message_bytes = 4 << 20;
constexpr std::uint64_t largest_block_bytes = 1 << 20;
constexpr std::uint64_t least_bytes_for_fit = 64 << 10;
constexpr std::size_t most_rank_counts = 7;

/// Pairs of ranks, of which no node has more than `per_node`.
struct RankPairs {
    Pairing flows;
    std::uint64_t per_node = 0;

    /// The first `count` of `senders` with the last so many of `receivers`.
    void add(const Host& senders, const Host& receivers, std::size_t count) {
        for (std::size_t place = 0; place < count; ++place) {
            flows.push_back({senders.ranks[place], receivers.ranks[receivers.ranks.size() - count + place]});
        }
        per_node = std::max<std::uint64_t>(per_node, count);
    }
};

class MessageSweeps {
public:
    void add(const char* scope, Flow one, const RankPairs& all, std::uint64_t window_bytes) {
        add_load(scope, "one_pair", {{one}, 1}, window_bytes, 2);
        if (all.flows.size() > 1) add_load(scope, "all_ranks", all, window_bytes / all.per_node, 1);
    }

    std::vector<Pairing> pairings;
    std::vector<Sweep> sweeps;

private:
    void add_load(const char* scope, const char* load, const RankPairs& pairs, std::uint64_t window_bytes,
                  double weight) {
        for (const ProbeKind kind : {ProbeKind::ping_pong, ProbeKind::stream}) {
            sweeps.push_back(
                {.curve = {kind == ProbeKind::stream ? "bandwidth" : "latency", scope, load, 2 * pairs.flows.size()},
                 .probe = {.kind = kind, .pairing = pairings.size()},
                 .largest_bytes = largest_message_bytes,
                 .weight = weight,
                 .window_bytes = window_bytes,
                 .flows_per_node = pairs.per_node});
        }
        pairings.push_back(pairs.flows);
    }
};

RankPairs pairs_within_nodes(const HostMap& hosts) {
    RankPairs pairs;
    for (const Host& host : hosts.hosts) pairs.add(host, host, host.ranks.size() / 2);
    return pairs;
}

/// Neighbours, so that it is the nodes' own links that are full, and not those between switches.
RankPairs pairs_between_nodes(const HostMap& hosts, const NodeHealth& health) {
    Pairing nodes = shifted_pairing(narrow<std::uint32_t>(hosts.hosts.size()), 1);
    std::erase_if(nodes, [&](Flow flow) { return !health.is_sound(flow); });
    if (nodes.empty()) nodes = {health.typical};
    RankPairs pairs;
    for (const auto [from, to] : nodes) {
        pairs.add(hosts.hosts[from], hosts.hosts[to],
                  std::min(hosts.hosts[from].ranks.size(), hosts.hosts[to].ranks.size()));
    }
    return pairs;
}

struct Peak {
    std::uint64_t moved_bytes = least_bytes_for_fit;
    std::uint64_t bytes_per_s = 0;

    /// Only the longest transfers count, since a short one can fit in a link's buffers.
    void consider(std::uint64_t bytes, std::uint64_t rate) {
        bytes = std::min(bytes, largest_message_bytes);
        if (bytes >= moved_bytes) *this = {bytes, bytes == moved_bytes ? std::max(rate, bytes_per_s) : rate};
    }
};

/// Through both ends of the curves, as they are when nothing disturbs them.
LinkFit fit_link(const std::vector<Sweep>& sweeps, std::string_view scope, Peak one_pair) {
    LinkFit fit;
    Peak all_ranks;
    for (const Sweep& sweep : sweeps) {
        if (sweep.curve.scope != scope) continue;
        const bool is_one_pair = sweep.curve.load == "one_pair";
        for (const SurveyPoint& point : sweep.curve.points) {
            if (sweep.probe.kind == ProbeKind::stream) {
                const std::uint64_t moved_bytes =
                    point.bytes * sweep.probe_of(point.bytes).window * sweep.flows_per_node;
                (is_one_pair ? one_pair : all_ranks).consider(moved_bytes, point.value.p99);
            } else if (is_one_pair && point.bytes <= 64 && (fit.latency_ns == 0 || point.value.p5 < fit.latency_ns)) {
                fit.latency_ns = point.value.p5;
            }
        }
    }
    fit.bytes_per_s = one_pair.bytes_per_s;
    fit.node_bytes_per_s = all_ranks.bytes_per_s;
    return fit;
}

/// Powers of two, thinned out if they are many, and all the ranks.
std::vector<std::uint64_t> rank_counts(std::uint64_t ranks) {
    for (std::uint64_t factor = 2;; factor *= 2) {
        std::vector<std::uint64_t> counts;
        for (std::uint64_t count = factor; count < ranks; count *= factor) counts.push_back(count);
        counts.push_back(ranks);
        if (counts.size() <= most_rank_counts) return counts;
    }
}

void keep_curves(const std::vector<Sweep>& sweeps, const std::string& subject, Survey& survey) {
    bool is_short = false;
    for (const Sweep& sweep : sweeps) {
        if (!sweep.curve.points.empty()) survey.curves.push_back(sweep.curve);
        const std::uint64_t reached_bytes = sweep.curve.points.empty() ? 0 : sweep.curve.points.back().bytes;
        is_short = is_short || sweep.curve.points.empty() || 2 * reached_bytes < sweep.largest_bytes;
    }
    if (is_short) survey.notes.push_back("There was no time for the largest " + subject + ".");
}

}  // namespace

void survey_messages(const TimeSlot& slot, const HostMap& hosts, const NodeHealth& health, Survey& survey) {
    MessageSweeps messages;
    if (const Host& fullest = fullest_host(hosts); fullest.ranks.size() > 1) {
        messages.add("within_node", {fullest.ranks[0], fullest.ranks[1]}, pairs_within_nodes(hosts),
                     largest_transfer_bytes);
    }
    Peak quiet;
    if (hosts.hosts.size() > 1) {
        std::uint64_t window_bytes = 0;
        if (!survey.pairings.empty()) {
            const SurveyPairing& pair = survey.pairings.front();
            quiet.consider(pair.message_bytes, pair.bytes_per_s.p99);
            const double affordable =
                static_cast<double>(pair.bytes_per_s.median) * std::max(0.0, slot.left_ns()) / 1e9 / 400;
            window_bytes = std::min(std::bit_floor(static_cast<std::uint64_t>(affordable)), largest_transfer_bytes);
        }
        const Flow one{hosts.hosts[health.typical.from].ranks.front(), hosts.hosts[health.typical.to].ranks.front()};
        messages.add("between_nodes", one, pairs_between_nodes(hosts, health), window_bytes);
    }
    if (messages.sweeps.empty()) return;
    run_sweeps(slot, messages.pairings, messages.sweeps);
    survey.within_node = fit_link(messages.sweeps, "within_node", {});
    survey.between_nodes = fit_link(messages.sweeps, "between_nodes", quiet);
    if (!survey.map.latency_ns.empty()) {
        std::uint64_t& fitted_ns = survey.between_nodes.latency_ns;
        const std::uint64_t mapped_ns = survey.map.latency_ns[health.typical.from][health.typical.to];
        if (mapped_ns != 0 && (fitted_ns == 0 || mapped_ns < fitted_ns)) fitted_ns = mapped_ns;
    }
    keep_curves(messages.sweeps, "messages", survey);
}

void survey_collectives(const TimeSlot& slot, const HostMap& hosts, Survey& survey) {
    std::vector<Sweep> sweeps;
    for (const std::uint64_t ranks : rank_counts(survey.ranks)) {
        const bool is_within = hosts.hosts.size() == 1 || ranks <= hosts.hosts[1].ranks.front();
        const auto add = [&](const char* name, ProbeKind kind, std::uint64_t largest_bytes) {
            sweeps.push_back({.curve = {name, is_within ? "within_node" : "between_nodes", "all_ranks", ranks},
                              .probe = {.kind = kind, .ranks = ranks},
                              .largest_bytes = largest_bytes,
                              .weight = ranks == survey.ranks ? 4.0 : 1.0});
        };
        const std::uint64_t block_bytes = std::min(largest_block_bytes, slot.instrument().buffer_bytes() / ranks);
        add("MPI_Alltoall", ProbeKind::alltoall, block_bytes);
        add("MPI_Alltoallv", ProbeKind::alltoallv, block_bytes);
        add("MPI_Allreduce", ProbeKind::allreduce, largest_block_bytes);
        add("MPI_Barrier", ProbeKind::barrier, 0);
    }
    run_sweeps(slot, {}, sweeps);
    keep_curves(sweeps, "collectives", survey);
}

}  // namespace a2ascope
