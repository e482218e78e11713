#include "survey/node_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/amounts.hpp"
#include "survey/words.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t map_samples = 4;
constexpr std::size_t most_retested_links = 60;

/// The best time of each pair of nodes for one probe.
struct Layer {
    Probe probe;
    double slow_factor;
    NodeMatrix times_ns = {};

    bool is_latency() const { return probe.kind == ProbeKind::ping_pong; }
    std::uint64_t at(Flow flow) const { return times_ns[flow.from][flow.to]; }
    void improve(Flow flow, std::uint64_t time_ns) {
        std::uint64_t& cell = times_ns[flow.from][flow.to];
        if (cell == 0 || time_ns < cell) cell = time_ns;
        if (is_latency()) times_ns[flow.to][flow.from] = cell;
    }
    std::string figure(std::uint64_t time_ns) const {
        return is_latency() ? format_time(time_ns) : format_rate(bytes_per_second(probe.bytes, time_ns));
    }
};

void fill_layer(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& rounds, Layer& layer) {
    const std::vector<Reading> readings = time_pairings(slot, hosts, rounds, layer.probe);
    for (std::size_t round = 0; round < rounds.size(); ++round) {
        if (readings[round].times_ns.empty()) continue;
        for (std::size_t flow = 0; flow < rounds[round].size(); ++flow) {
            layer.improve(rounds[round][flow], std::ranges::min(readings[round].flow_times_ns[flow]));
        }
    }
}

/// Finds what is slow in one layer. A node is suspect if even its best link is slow, and then any other slow link is.
class Diagnosis {
public:
    Diagnosis(const HostMap& hosts, Layer& layer, NodeHealth& health, Survey& survey)
        : hosts_(hosts), layer_(layer), health_(health), survey_(survey), count_(narrow<Rank>(layer.times_ns.size())) {}

    void run(const TimeSlot& slot) {
        std::vector<Flow> bests;
        for (std::uint32_t node = 0; node < count_; ++node) {
            if (const auto best = best_link(node, true)) bests.push_back(*best);
        }
        if (count_ < 3 || bests.size() < count_) return;
        std::ranges::sort(bests, {}, [&](Flow flow) { return layer_.at(flow); });
        typical_ = bests[(count_ - 1) / 2];
        if (!layer_.is_latency()) health_.typical = typical_;
        find_slow_nodes(slot.part(0.6));
        find_slow_links(slot);
        if (unproven_ == 0) return;
        survey_.notes.push_back(
            fmt::format("The {} of {} looked poor, but time or idle cores were too short to make sure.", measure(),
                        format_count(unproven_, "link")));
    }

private:
    std::string measure() const { return layer_.is_latency() ? "latency" : "bandwidth"; }
    bool looks_slow(Flow flow) const {
        return static_cast<double>(layer_.at(flow)) > layer_.slow_factor * static_cast<double>(layer_.at(typical_));
    }

    std::optional<Flow> best_link(std::uint32_t node, bool is_sending) const {
        std::optional<Flow> best;
        for (std::uint32_t other = 0; other < count_; ++other) {
            const Flow flow = is_sending ? Flow{node, other} : Flow{other, node};
            if (layer_.at(flow) != 0 && (!best || layer_.at(flow) < layer_.at(*best))) best = flow;
        }
        return best;
    }

    /// Those that are slow with no other traffic too.
    std::set<Flow> slow_alone(const TimeSlot& slot, std::vector<Flow> flows) {
        std::ranges::stable_sort(flows, std::greater{}, [&](Flow flow) { return layer_.at(flow); });
        std::vector<Pairing> suspects;
        for (std::size_t index = 0; index < std::min(flows.size(), most_retested_links); ++index)
            suspects.push_back({flows[index]});
        unproven_ += flows.size() - suspects.size();
        const auto verdicts = retest(slot, hosts_, suspects, {{typical_}}, layer_.probe, layer_.slow_factor);
        std::set<Flow> slow;
        for (std::size_t index = 0; index < verdicts.size(); ++index) {
            layer_.improve(flows[index], verdicts[index].best_ns);
            if (verdicts[index].kind == Retest::Kind::unproven) ++unproven_;
            if (verdicts[index].kind == Retest::Kind::slow && looks_slow(flows[index])) slow.insert(flows[index]);
        }
        return slow;
    }

    std::string comparison(std::uint64_t time_ns) const {
        return fmt::format("a {} of {}, where {} is typical", measure(), layer_.figure(time_ns),
                           layer_.figure(layer_.at(typical_)));
    }

    void find_slow_nodes(const TimeSlot& slot) {
        std::map<std::uint32_t, std::vector<Flow>> suspects;
        std::vector<Flow> flows;
        for (std::uint32_t node = 0; node < count_; ++node) {
            for (const bool is_sending : {true, false}) {
                const auto best = best_link(node, is_sending);
                if (!best || !looks_slow(*best) || (!is_sending && layer_.is_latency())) continue;
                suspects[node].push_back(flows.emplace_back(*best));
            }
        }
        const std::set<Flow> slow = slow_alone(slot, flows);
        for (auto& [node, links] : suspects) {
            std::erase_if(links, [&](Flow flow) { return !slow.contains(flow); });
            if (links.empty()) continue;
            health_.slow_nodes.insert(node);
            const bool is_both = links.size() == 2 || layer_.is_latency();
            const bool sends = is_both || links.front().from == node;
            const bool receives = is_both || links.front().to == node;
            const std::vector<std::string> name{survey_.nodes[node].name};
            const std::vector<std::string> none;
            survey_.findings.push_back({"slow-node", measure(), sends ? name : none, receives ? name : none,
                                        fmt::format("{} is slow{}: its best link has {}.", name.front(),
                                                    is_both ? ""
                                                    : sends ? " to send"
                                                            : " to receive",
                                                    comparison(layer_.at(links.front())))});
        }
    }

    void find_slow_links(const TimeSlot& slot) {
        std::vector<Flow> flows;
        for (std::uint32_t from = 0; from < count_; ++from) {
            for (std::uint32_t to = layer_.is_latency() ? from : 0; to < count_; ++to) {
                if (looks_slow({from, to}) && health_.is_sound({from, to})) flows.push_back({from, to});
            }
        }
        using Nodes = std::vector<std::uint32_t>;
        std::map<std::uint32_t, Nodes> receivers_of;
        for (const Flow flow : slow_alone(slot, flows)) {
            health_.slow_links.insert(flow);
            receivers_of[flow.from].push_back(flow.to);
        }
        // Senders that are slow to the same receivers are behind the same link.
        std::map<Nodes, Nodes> senders_to;
        for (const auto& [sender, receivers] : receivers_of) senders_to[receivers].push_back(sender);
        for (const auto& [receivers, senders] : senders_to) {
            const bool is_mirrored = senders_to.contains(senders) && senders_to.at(senders) == receivers;
            if (is_mirrored && receivers < senders) continue;
            SurveyFinding finding{
                "slow-link", measure(), node_names(survey_, senders), node_names(survey_, receivers), {}};
            const bool is_both = is_mirrored || layer_.is_latency();
            finding.message =
                fmt::format("The way {} {} {} {} is slow even with no other traffic: {}.", is_both ? "between" : "from",
                            format_names(finding.from), is_both ? "and" : "to", format_names(finding.to),
                            comparison(layer_.at({senders.front(), receivers.front()})));
            survey_.findings.push_back(std::move(finding));
        }
    }

    const HostMap& hosts_;
    Layer& layer_;
    NodeHealth& health_;
    Survey& survey_;
    std::uint32_t count_;
    Flow typical_;
    std::uint64_t unproven_ = 0;
};

/// Further digits are noise, and would double the size of a large page.
std::uint64_t to_three_digits(std::uint64_t value) {
    std::uint64_t unit = 1;
    while (value / unit >= 1000) unit *= 10;
    return (value + unit / 2) / unit * unit;
}

Spread spread_of_node(const NodeMatrix& matrix, std::size_t node) {
    std::vector<std::uint64_t> values = matrix[node];
    for (const auto& row : matrix) values.push_back(row[node]);
    std::erase(values, 0);
    return spread_of(std::move(values));
}

void keep_map(Layer latency, Layer transfer, Survey& survey) {
    NodeMap& map = survey.map = {transfer.probe.bytes, std::move(latency.times_ns), std::move(transfer.times_ns)};
    const std::size_t count = map.latency_ns.size();
    std::uint64_t missing = 0;
    for (std::size_t from = 0; from < count; ++from) {
        for (std::size_t to = 0; to < count; ++to) {
            std::uint64_t& cell = map.bytes_per_s[from][to];
            if (cell != 0) cell = to_three_digits(bytes_per_second(map.message_bytes, cell));
            map.latency_ns[from][to] = to_three_digits(map.latency_ns[from][to]);
            if (from != to && (cell == 0 || map.latency_ns[from][to] == 0)) ++missing;
        }
    }
    for (std::size_t node = 0; node < count; ++node) {
        survey.nodes[node].latency_ns = spread_of_node(map.latency_ns, node);
        survey.nodes[node].bytes_per_s = spread_of_node(map.bytes_per_s, node);
    }
    if (missing > 0)
        survey.notes.push_back(fmt::format("There was no time for {} of the map.", format_count(missing, "link")));
    if (missing == 0 && count > 2 && survey.findings.empty())
        survey.notes.emplace_back("No slow node or link was found.");
}

}  // namespace

NodeHealth survey_node_map(const TimeSlot& slot, const HostMap& hosts, Survey& survey) {
    const std::uint32_t count = std::min(narrow<std::uint32_t>(hosts.hosts.size()), most_mapped_nodes);
    const NodeMatrix empty(count, std::vector<std::uint64_t>(count));
    // Each switch on the way adds latency, so only far more than the nearest nodes have is a fault.
    Layer latency{
        {.kind = ProbeKind::ping_pong, .bytes = smallest_message_bytes, .samples = 2 * map_samples, .is_batched = true},
        3,
        empty};
    Layer transfer{{.kind = ProbeKind::stream, .samples = map_samples}, 4.0 / 3, empty};

    std::vector<Pairing> rounds = round_robin(count);
    fill_layer(slot.part(0.15), hosts, rounds, latency);
    for (Pairing& round : round_robin(count)) rounds.push_back(reversed(std::move(round)));
    const TimeSlot transfers = slot.part(0.6);
    transfer.probe.bytes =
        affordable_bytes(transfers.part(0.4), hosts, rounds, transfers.left_ns() / (map_samples + 1));
    fill_layer(transfers, hosts, rounds, transfer);

    NodeHealth health;
    Diagnosis(hosts, transfer, health, survey).run(slot.part(0.85));
    Diagnosis(hosts, latency, health, survey).run(slot);
    keep_map(std::move(latency), std::move(transfer), survey);
    return health;
}

}  // namespace a2ascope
