#include "survey/node_flows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/selection.hpp"
#include "survey/survey.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t pairings_per_set = 64;  // Every rank gets a copy of the set.
constexpr std::uint64_t first_trial_bytes = 2048;
constexpr std::uint64_t smallest_transfer_bytes = 64 << 10;  // Less would show latency, and not bandwidth.
constexpr std::uint64_t least_samples_for_verdict = 3;
constexpr std::uint64_t least_samples_amid_noise = 10;  // If a control was ever as slow as the suspect.
constexpr std::uint64_t most_samples_for_verdict = 40;

bool is_proven_slow(const std::vector<std::uint64_t>& times_ns, double limit_ns, bool stands_out) {
    const auto slow_samples = static_cast<std::uint64_t>(std::ranges::count_if(
        times_ns, [&](std::uint64_t time_ns) { return static_cast<double>(time_ns) > limit_ns; }));
    return slow_samples >= (stands_out ? least_samples_for_verdict : least_samples_amid_noise) &&
           4 * slow_samples >= 3 * times_ns.size();
}

}  // namespace

std::vector<Reading> time_pairings(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& pairings,
                                   Probe probe) {
    std::vector<Reading> readings;
    while (readings.size() < pairings.size()) {
        const std::size_t left = pairings.size() - readings.size();
        ProbeSet set{.times_each_flow = true};
        for (probe.pairing = 0; probe.pairing < std::min(left, pairings_per_set); ++probe.pairing) {
            for (Flow& flow : set.pairings.emplace_back(pairings[readings.size() + probe.pairing])) {
                flow = {hosts.hosts[flow.from].ranks.front(), hosts.hosts[flow.to].ranks.front()};
            }
            set.probes.push_back(probe);
        }
        std::ranges::move(slot.part(ratio(set.probes.size(), left)).measure(set), std::back_inserter(readings));
    }
    return readings;
}

std::uint64_t affordable_bytes(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& pairings,
                               double pass_ns) {
    std::uint64_t fixed_ns = UINT64_MAX;
    for (std::uint64_t bytes = first_trial_bytes;;) {
        std::uint64_t total_ns = 0;
        for (const Reading& reading : time_pairings(slot, hosts, pairings, {ProbeKind::stream, bytes})) {
            if (reading.times_ns.empty()) return std::max(bytes, smallest_transfer_bytes);
            total_ns += reading.times_ns.front();
        }
        fixed_ns = std::min(fixed_ns, total_ns);
        const auto fitting =
            static_cast<std::uint64_t>(std::max(0.0, pass_ns * ratio(bytes, time_for_bytes(total_ns, fixed_ns)))) /
            1024 * 1024;
        if (fitting < 4 * bytes || 16 * bytes >= largest_transfer_bytes) {
            return std::clamp(fitting, smallest_transfer_bytes, largest_transfer_bytes);
        }
        bytes = std::min(fitting / 2, 16 * bytes);
    }
}

std::vector<Retest> retest(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& suspects,
                           const std::vector<Pairing>& controls, Probe probe, double factor) {
    std::vector<Retest> verdicts(suspects.size());
    std::vector<std::vector<std::uint64_t>> net_times_ns(suspects.size());  // Less any wait for a core.
    std::vector<std::vector<std::uint64_t>> control_times_ns(controls.size());
    std::vector<std::size_t> open(suspects.size());
    std::iota(open.begin(), open.end(), std::size_t{0});

    probe.samples = 2;
    for (std::uint64_t done = 0; done < most_samples_for_verdict && !open.empty(); done += probe.samples) {
        std::vector<Pairing> pairings = controls;
        for (const std::size_t suspect : open) pairings.push_back(suspects[suspect]);
        const std::vector<Reading> readings = time_pairings(slot, hosts, pairings, probe);

        double limit_ns = 0;
        std::uint64_t worst_control_ns = 0;
        for (std::size_t control = 0; control < controls.size(); ++control) {
            std::ranges::copy(readings[control].times_ns, std::back_inserter(control_times_ns[control]));
            if (control_times_ns[control].empty()) return verdicts;
            worst_control_ns = std::max(worst_control_ns, std::ranges::max(control_times_ns[control]));
            limit_ns = std::max(limit_ns, factor * static_cast<double>(spread_of(control_times_ns[control]).median));
        }
        for (std::size_t place = 0; place < open.size(); ++place) {
            Retest& verdict = verdicts[open[place]];
            std::vector<std::uint64_t>& net_ns = net_times_ns[open[place]];
            const Reading& reading = readings[controls.size() + place];
            for (std::size_t sample = 0; sample < reading.times_ns.size(); ++sample) {
                const std::uint64_t time_ns = reading.times_ns[sample];
                verdict.best_ns = std::min(verdict.best_ns, time_ns);
                net_ns.push_back(time_ns - std::min(time_ns, reading.core_delays_ns[sample]));
            }
            const bool is_slow = is_proven_slow(net_ns, limit_ns, verdict.best_ns > worst_control_ns);
            verdict.kind = is_slow ? Retest::Kind::slow : Retest::Kind::unproven;
            // A control's first few samples may all have been disturbed, so they clear nobody.
            const bool can_clear = done > 0 || slot.left_ns() <= 0;
            if (can_clear && static_cast<double>(verdict.best_ns) <= limit_ns) verdict.kind = Retest::Kind::cleared;
        }
        std::erase_if(open, [&](std::size_t suspect) { return verdicts[suspect].kind == Retest::Kind::cleared; });
    }
    return verdicts;
}

}  // namespace a2ascope
