#pragma once

#include <algorithm>
#include <map>
#include <random>

#include "survey/run_survey.hpp"
#include "survey/setting.hpp"

namespace a2ascope {

/// Switches of `leaf_size` nodes, whose flows to other switches share an uplink, and a clock that only calls move.
struct FatTree final : Instrument {
    static constexpr double link_bytes_per_ns = 10;
    static constexpr double latency_ns = 1000;

    std::uint32_t nodes = 8;
    std::uint32_t ranks_per_node = 1;
    std::uint32_t leaf_size = 4;
    double uplink_bytes_per_ns = 1e9;
    std::map<Flow, double> slowdowns;  ///< Between nodes.
    std::map<Flow, double> delays_ns;
    std::map<std::uint32_t, double> core_delays_ns;  ///< Of nodes whose ranks share their cores with something else.
    std::mt19937 random{1};
    double now_ns = 0;
    double signal_at_ns = 1e18;
    std::uint64_t probes = 0;

    void slow_down(std::uint32_t node, double factor) {
        for (std::uint32_t other = 0; other < nodes; ++other)
            slowdowns[{node, other}] = slowdowns[{other, node}] = factor;
    }

    Survey survey(double budget_s = 60) {
        std::vector<std::string> names;
        names.reserve(std::size_t{nodes} * ranks_per_node);
        for (Rank rank = 0; rank < nodes * ranks_per_node; ++rank)
            names.push_back("n" + std::to_string(rank / ranks_per_node));
        const HostMap hosts = map_hosts(names);
        Survey result = begin_survey(hosts, "a model");
        take_survey({*this, 1e9 * budget_s}, hosts, result, [] {});
        return result;
    }

    std::vector<Reading> measure(const ProbeSet& set) override {
        const double end_ns = now_ns + set.budget_ns;
        probes += set.probes.size();
        std::vector<Reading> readings(set.probes.size());
        for (std::uint64_t sample = 0; sample < 8; ++sample) {
            for (std::size_t index = 0; index < readings.size() && now_ns < end_ns && signal() == 0; ++index) {
                if (sample < set.probes[index].samples) take_sample(set, set.probes[index], readings[index]);
            }
        }
        return readings;
    }
    double elapsed_ns() const override { return now_ns; }
    int signal() const override { return now_ns >= signal_at_ns ? 2 : 0; }
    std::uint64_t buffer_bytes() const override { return 16 << 20; }

private:
    /// One call in ten is disturbed, and then takes up to five times as long.
    std::uint64_t disturbed(double time_ns) {
        return static_cast<std::uint64_t>(time_ns *
                                          (random() % 10 == 0 ? 1 + static_cast<double>(random() % 400) / 100 : 1));
    }

    void take_sample(const ProbeSet& set, const Probe& probe, Reading& reading) {
        const auto bytes = static_cast<double>(probe.bytes * probe.window);
        std::uint64_t slowest_ns =
            disturbed(static_cast<double>(probe.ranks) * (latency_ns + bytes / link_bytes_per_ns));
        const Pairing& flows = probe.ranks == 0 ? set.pairings[probe.pairing] : Pairing{};
        std::vector<double> node_flows(nodes);
        std::vector<double> leaf_flows(nodes);
        for (const Flow flow : flows) {
            ++node_flows[flow.from / ranks_per_node];
            if (leaves_leaf(flow)) ++leaf_flows[leaf_of(flow.from)];
        }
        reading.flow_times_ns.resize(flows.size());
        std::uint64_t& worst_core_delay_ns = reading.core_delays_ns.emplace_back();
        for (std::size_t index = 0; index < flows.size(); ++index) {
            const Flow ends{flows[index].from / ranks_per_node, flows[index].to / ranks_per_node};
            double rate = link_bytes_per_ns / node_flows[ends.from] / (slowdowns.contains(ends) ? slowdowns[ends] : 1);
            if (leaves_leaf(flows[index]))
                rate = std::min(rate, uplink_bytes_per_ns / leaf_flows[leaf_of(flows[index].from)]);
            const double start_ns =
                latency_ns * (leaves_leaf(flows[index]) ? 1.8 : 1) + (delays_ns.contains(ends) ? delays_ns[ends] : 0);
            const auto core_delay_ns =
                static_cast<std::uint64_t>(std::max(core_delays_ns[ends.from], core_delays_ns[ends.to]));
            worst_core_delay_ns = std::max(worst_core_delay_ns, core_delay_ns);
            reading.flow_times_ns[index].push_back(disturbed(start_ns + bytes / rate) + core_delay_ns);
            slowest_ns = std::max(slowest_ns, reading.flow_times_ns[index].back());
        }
        reading.times_ns.push_back(slowest_ns);
        now_ns += static_cast<double>(slowest_ns) + 20'000;
    }

    std::uint32_t leaf_of(Rank rank) const { return rank / ranks_per_node / leaf_size; }
    bool leaves_leaf(Flow flow) const { return leaf_of(flow.from) != leaf_of(flow.to); }
};

}  // namespace a2ascope
