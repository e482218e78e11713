#include "measure/engine.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <queue>
#include <tuple>

#include "analysis/selection.hpp"
#include "measure/together.hpp"

namespace a2ascope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double warm_up_share_of_budget = 0.25;

volatile std::sig_atomic_t caught_signal = 0;

/// Notes a request to stop. The handlers stay, since a launcher may repeat the signal while results are being printed.
void catch_stop_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGUSR1}) std::signal(number, [](int caught) { caught_signal = caught; });
}

std::uint64_t nanoseconds_since(Clock::time_point start) {
    return static_cast<std::uint64_t>(std::chrono::nanoseconds(Clock::now() - start).count());
}

/// Makes single calls, after each of which all ranks know the same about time and signals.
class Stopwatch {
public:
    Stopwatch(World& world, const EngineOptions& options) : world_(world), options_(options) {}

    std::uint64_t time_call(Candidate& candidate, bool is_recorded) {
        candidate.prepare();
        world_.barrier();
        world_.set_recording(is_recorded);
        const Clock::time_point start = Clock::now();
        candidate.run();
        const std::uint64_t time_ns = nanoseconds_since(start);
        world_.set_recording(false);

        // This also keeps quick ranks from checking their data while slow ones still need the memory bus.
        std::array values{time_ns, nanoseconds_since(started_), static_cast<std::uint64_t>(caught_signal)};
        world_.maximise(values);
        elapsed_ = std::chrono::nanoseconds(values[1]);
        signal_ = static_cast<int>(values[2]);
        together(world_, [&] { candidate.check(); });
        return values[0];
    }

    double share_of_budget() const { return options_.budget ? elapsed_ / *options_.budget : 0; }
    int signal() const { return signal_; }

private:
    World& world_;
    const EngineOptions& options_;
    Clock::time_point started_ = Clock::now();
    std::chrono::duration<double> elapsed_{};
    int signal_ = 0;
};

void warm_up(Stopwatch& stopwatch, std::span<const Trial> trials, std::uint64_t rounds) {
    for (std::uint64_t round = 0; round < rounds; ++round) {
        for (const Trial& trial : trials) {
            if (stopwatch.signal() != 0 || stopwatch.share_of_budget() >= warm_up_share_of_budget) return;
            if (round < trial.calls) stopwatch.time_call(*trial.candidate, false);
        }
    }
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
    warm_up(stopwatch, trials, options.warm_up_calls);

    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    std::uint64_t all_calls = 0;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        turns.push({0, trial, 0});
        all_calls += trials[trial].calls;
    }

    Measurements measurements{.times_ns = std::vector<std::vector<std::uint64_t>>(trials.size())};
    for (std::uint64_t done = 0; !turns.empty(); ++done) {
        // However small the budget, there is one result.
        measurements.budget_was_spent = done > 0 && stopwatch.share_of_budget() >= 1;
        measurements.signal = stopwatch.signal();
        if (measurements.budget_was_spent || measurements.signal != 0) break;

        const Turn turn = turns.top();
        turns.pop();
        const Trial& trial = trials[turn.trial];
        const std::uint64_t time_ns = stopwatch.time_call(*trial.candidate, true);
        const std::uint64_t calls_done = turn.calls_done + 1;
        if (calls_done < trial.calls) turns.push({ratio(calls_done, trial.calls), turn.trial, calls_done});

        if (world.rank() != 0) continue;
        measurements.times_ns[turn.trial].push_back(time_ns);
        if (options.on_progress) {
            options.on_progress(std::clamp(stopwatch.share_of_budget(), ratio(done + 1, all_calls), 1.0));
        }
    }
    return measurements;
}

}  // namespace a2ascope
