#include "survey/sweep.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/selection.hpp"
#include "survey/node_flows.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t trial_samples = 2;
constexpr std::uint64_t least_samples = 4;
constexpr std::uint64_t most_samples = 1000;
constexpr std::uint64_t longest_batched_ns = 200'000;

class Ladder {
public:
    Ladder(const TimeSlot& slot, const std::vector<Pairing>& pairings, std::vector<Sweep>& sweeps)
        : slot_(slot), pairings_(pairings), sweeps_(sweeps), tried_(sweeps.size()) {
        double weights = 0;
        for (const Sweep& sweep : sweeps) weights += sweep.weight;
        time_per_weight_ns_ = slot.left_ns() / weights;
    }

    /// Tries the next size of each sweep, among those `factor` apart. Returns whether there was time for any.
    bool climb(std::uint64_t factor) {
        std::vector<Rung> rungs;
        for (std::size_t sweep = 0; sweep < sweeps_.size(); ++sweep) {
            if (const auto rung = next_rung(sweep, factor)) rungs.push_back(*rung);
        }
        std::ranges::stable_sort(rungs, {},
                                 [&](const Rung& rung) { return rung.sample_ns / sweeps_[rung.sweep].weight; });
        double free_ns = slot_.left_ns() - promised_ns();
        std::erase_if(
            rungs, [&](const Rung& rung) { return (free_ns -= (trial_samples + least_samples) * rung.sample_ns) < 0; });

        ProbeSet set{.pairings = pairings_};
        for (const Rung& rung : rungs)
            set.probes.emplace_back(sweeps_[rung.sweep].probe_of(rung.bytes)).samples = trial_samples;
        const double start_ns = slot_.instrument().elapsed_ns();
        const std::vector<Reading> readings = slot_.measure(set);
        untimed_ns_ += slot_.instrument().elapsed_ns() - start_ns;
        bool has_climbed = false;
        for (std::size_t index = 0; index < rungs.size(); ++index) {
            if (readings[index].times_ns.empty()) continue;
            tried_[rungs[index].sweep][rungs[index].bytes] = readings[index];
            for (const std::uint64_t time_ns : readings[index].times_ns)
                untimed_ns_ -= call_ns(rungs[index].sweep, time_ns);
            samples_ += readings[index].times_ns.size();
            has_climbed = true;
        }
        return has_climbed;
    }

    /// Shares the remaining time equally among the points.
    void sample_all() {
        std::size_t points = 0;
        for (const auto& sizes : tried_) points += sizes.size();
        const double share_ns = slot_.left_ns() / static_cast<double>(points);
        ProbeSet set{.pairings = pairings_};
        for_each_point([&](std::size_t sweep, std::uint64_t bytes, const Reading& reading) {
            Probe& probe = set.probes.emplace_back(sweeps_[sweep].probe_of(bytes));
            const auto samples = static_cast<std::uint64_t>(std::max(0.0, share_ns / sample_ns(sweep, reading)));
            probe.samples = std::clamp(samples, least_samples, most_samples);
            probe.is_batched = std::ranges::min(reading.times_ns) < longest_batched_ns;
        });
        const std::vector<Reading> readings = slot_.measure(set);
        std::size_t index = 0;
        for_each_point([&](std::size_t sweep, std::uint64_t bytes, const Reading& first) {
            const Reading& fresh = readings[index++];
            // The very first call of a size may have had to set things up.
            add_point(sweeps_[sweep], bytes, fresh.times_ns.empty() ? Reading{{first.times_ns.back()}} : fresh);
        });
    }

private:
    struct Rung {
        std::size_t sweep;
        std::uint64_t bytes;
        double sample_ns;  ///< Foreseen.
    };

    static void add_point(Sweep& sweep, std::uint64_t bytes, Reading reading) {
        if (sweep.probe.kind == ProbeKind::stream) {
            const std::uint64_t all_bytes = bytes * sweep.probe_of(bytes).window * sweep.flows_per_node;
            for (std::uint64_t& value : reading.times_ns) value = bytes_per_second(all_bytes, value);
        }
        sweep.curve.points.push_back({bytes, reading.batch_calls, spread_of(std::move(reading.times_ns))});
    }

    template <class Visit>
    void for_each_point(Visit visit) const {
        for (std::size_t sweep = 0; sweep < tried_.size(); ++sweep) {
            for (const auto& [bytes, reading] : tried_[sweep]) visit(sweep, bytes, reading);
        }
    }

    double call_ns(std::size_t sweep, std::uint64_t time_ns) const {
        return static_cast<double>(time_ns) * (sweeps_[sweep].probe.kind == ProbeKind::ping_pong ? 2 : 1);
    }
    /// What the job spends on a sample beside the call: barriers, mostly.
    double overhead_ns() const {
        return samples_ == 0 ? 0 : std::max(1.0, untimed_ns_ / static_cast<double>(samples_));
    }
    double sample_ns(std::size_t sweep, const Reading& reading) const {
        return overhead_ns() + call_ns(sweep, std::ranges::min(reading.times_ns));
    }
    double promised_ns() const {
        double total_ns = 0;
        for_each_point([&](std::size_t sweep, std::uint64_t, const Reading& reading) {
            total_ns += least_samples * sample_ns(sweep, reading);
        });
        return total_ns;
    }

    std::optional<Rung> next_rung(std::size_t index, std::uint64_t factor) const {
        const Sweep& sweep = sweeps_[index];
        const auto& tried = tried_[index];
        std::uint64_t bytes = std::min(smallest_message_bytes, sweep.largest_bytes);
        if (tried.empty()) return Rung{index, bytes, overhead_ns()};
        while (bytes != 0 && tried.contains(bytes)) bytes *= factor;
        if (bytes == 0 || bytes > sweep.largest_bytes) return std::nullopt;

        // No size takes much longer than a larger one.
        const auto above = tried.upper_bound(bytes);
        if (above != tried.end()) return Rung{index, bytes, sample_ns(index, above->second)};
        const auto& [below_bytes, below] = *std::prev(above);
        const double growth =
            ratio(bytes * sweep.probe_of(bytes).window, below_bytes * sweep.probe_of(below_bytes).window);
        const std::uint64_t growing_ns =
            time_for_bytes(std::ranges::min(below.times_ns), std::ranges::min(tried.begin()->second.times_ns));
        const double foreseen_ns = sample_ns(index, below) + (growth - 1) * call_ns(index, growing_ns);
        if ((trial_samples + least_samples) * foreseen_ns > sweep.weight * time_per_weight_ns_) return std::nullopt;
        return Rung{index, bytes, foreseen_ns};
    }

    const TimeSlot& slot_;
    const std::vector<Pairing>& pairings_;
    std::vector<Sweep>& sweeps_;
    std::vector<std::map<std::uint64_t, Reading>> tried_;  // By sweep and size.
    double time_per_weight_ns_ = 0;
    double untimed_ns_ = 0;
    std::uint64_t samples_ = 0;
};

}  // namespace

Probe Sweep::probe_of(std::uint64_t bytes) const {
    Probe sized = probe;
    sized.bytes = bytes;
    if (probe.kind == ProbeKind::stream) sized.window = std::clamp<std::uint64_t>(window_bytes / bytes, 1, 64);
    return sized;
}

void run_sweeps(const TimeSlot& slot, const std::vector<Pairing>& pairings, std::vector<Sweep>& sweeps) {
    Ladder ladder(slot, pairings, sweeps);
    for (const std::uint64_t factor : {16U, 4U, 2U}) {
        while (ladder.climb(factor)) {
        }
    }
    ladder.sample_all();
}

}  // namespace a2ascope
