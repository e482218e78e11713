#include "measure/engine.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <queue>
#include <tuple>

#include "analysis/selection.hpp"
#include "measure/core_use.hpp"
#include "measure/statistics.hpp"
#include "measure/together.hpp"

namespace a2ascope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double warm_up_share_of_budget = 0.25;
constexpr std::uint64_t largest_batch = 10'000;

volatile std::sig_atomic_t caught_signal = 0;

/// Notes a request to stop. The handlers stay, since a launcher may repeat the signal while results are being printed.
void catch_stop_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) std::signal(number, [](int caught) { caught_signal = caught; });
}

std::uint64_t nanoseconds_since(Clock::time_point start) {
    return static_cast<std::uint64_t>(std::chrono::nanoseconds(Clock::now() - start).count());
}

/// Of one call.
struct CallTime {
    std::uint64_t slowest_ns;
    std::uint64_t own_ns;
    std::uint64_t core_delay_ns;
};

/// Makes batches of calls, after each of which all ranks know the same about time and signals.
class Stopwatch {
public:
    Stopwatch(World& world, const EngineOptions& options) : world_(world), options_(options) {}

    CallTime time_batch(Candidate& candidate, std::uint64_t calls, bool is_recorded) {
        candidate.prepare();
        world_.barrier();
        const CoreUse use_before = core_use();
        candidate.line_up();
        world_.set_recording(is_recorded);
        const Clock::time_point start = Clock::now();
        for (std::uint64_t call = 0; call < calls; ++call) candidate.run();
        const std::uint64_t time_ns = (nanoseconds_since(start) + calls / 2) / calls;
        const std::uint64_t delay_ns = delay_by_others_ns(use_before, core_use(), calls);
        world_.set_recording(false);

        // This also keeps quick ranks from checking their data while slow ones still need the memory bus.
        std::array values{time_ns, nanoseconds_since(started_), static_cast<std::uint64_t>(caught_signal), delay_ns};
        world_.maximise(values);
        elapsed_ = std::chrono::nanoseconds(values[1]);
        signal_ = static_cast<int>(values[2]);
        if (options_.checks_results) together(world_, [&] { candidate.check(); });
        return {values[0], time_ns, values[3]};
    }

    double share_of_budget() const { return options_.budget ? elapsed_ / *options_.budget : 0; }
    int signal() const { return signal_; }

private:
    CoreUse core_use() const { return options_.keeps_own_times ? CoreUse::now() : CoreUse{}; }

    World& world_;
    const EngineOptions& options_;
    Clock::time_point started_ = Clock::now();
    std::chrono::duration<double> elapsed_{};
    int signal_ = 0;
};

/// Returns the calls in a batch of each trial.
std::vector<std::uint64_t> warm_up(Stopwatch& stopwatch, std::span<const Trial> trials, const EngineOptions& options) {
    const auto least_ns = static_cast<std::uint64_t>(options.least_batch_time.count());
    std::vector<std::uint64_t> batches(trials.size(), 1);
    for (std::uint64_t round = 0; round < options.warm_up_calls; ++round) {
        for (std::size_t trial = 0; trial < trials.size(); ++trial) {
            if (stopwatch.signal() != 0 || stopwatch.share_of_budget() >= warm_up_share_of_budget) return batches;
            if (round >= trials[trial].calls || !trials[trial].warms_up) continue;
            const std::uint64_t time_ns =
                stopwatch.time_batch(*trials[trial].candidate, batches[trial], false).slowest_ns;
            batches[trial] = std::clamp(least_ns / std::max<std::uint64_t>(time_ns, 1), batches[trial], largest_batch);
        }
    }
    return batches;
}

bool is_precise(const std::vector<std::uint64_t>& times_ns, const std::optional<Precision>& precision) {
    const std::size_t count = times_ns.size();
    // It looks ever more rarely, since a look sorts the times, and each is a chance to stop on a lucky run.
    if (!precision || count < precision->least_calls || count % std::bit_floor(count / 4 + 1) != 0) return false;
    return median_is_within(distribution_of(times_ns), precision->share);
}

struct Turn {
    double share_done;
    std::size_t trial;
    std::uint64_t calls_done;

    bool operator>(const Turn& other) const {
        return std::tie(share_done, trial) > std::tie(other.share_done, other.trial);
    }
};

}  // namespace

Measurements measure(World& world, std::span<const Trial> trials, const EngineOptions& options) {
    catch_stop_signals();
    Stopwatch stopwatch(world, options);
    Measurements measurements{.times_ns = std::vector<std::vector<std::uint64_t>>(trials.size()),
                              .batch_calls = warm_up(stopwatch, trials, options)};
    measurements.own_times_ns.resize(trials.size());
    measurements.core_delays_ns.resize(trials.size());

    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    std::uint64_t all_calls = 0;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        turns.push({0, trial, 0});
        all_calls += trials[trial].calls;
    }

    for (std::uint64_t done = 0; !turns.empty(); ++done) {
        // However small the budget, there is one result.
        measurements.budget_was_spent = done > 0 && stopwatch.share_of_budget() >= 1;
        measurements.signal = stopwatch.signal();
        if (measurements.budget_was_spent || measurements.signal != 0) break;

        const Turn turn = turns.top();
        turns.pop();
        const Trial& trial = trials[turn.trial];
        const CallTime time = stopwatch.time_batch(*trial.candidate, measurements.batch_calls[turn.trial], true);
        std::vector<std::uint64_t>& times_ns = measurements.times_ns[turn.trial];
        if (world.rank() == 0 || options.precision) times_ns.push_back(time.slowest_ns);
        if (options.keeps_own_times) {
            measurements.own_times_ns[turn.trial].push_back(time.own_ns);
            measurements.core_delays_ns[turn.trial].push_back(time.core_delay_ns);
        }

        const std::uint64_t calls_done = turn.calls_done + 1;
        if (is_precise(times_ns, options.precision)) {
            all_calls -= trial.calls - calls_done;
        } else if (calls_done < trial.calls) {
            turns.push({ratio(calls_done, trial.calls), turn.trial, calls_done});
        }
        if (world.rank() == 0 && options.on_progress) {
            options.on_progress(std::clamp(stopwatch.share_of_budget(), ratio(done + 1, all_calls), 1.0));
        }
    }
    return measurements;
}

}  // namespace a2ascope
