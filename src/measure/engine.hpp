#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "measure/world.hpp"

namespace a2ascope {

/// One rank's part in something to be timed. Only `run` is timed, and only it and `line_up` may communicate.
class Candidate {
public:
    virtual ~Candidate() = default;
    virtual void prepare() = 0;
    /// Comes between the barrier and `run`, for ranks that must start more exactly together than a barrier lets them.
    virtual void line_up() {}
    virtual void run() = 0;
    /// Throws `Error` if the result is wrong.
    virtual void check() = 0;
};

struct Trial {
    Candidate* candidate = nullptr;
    std::uint64_t calls = 0;  ///< The times to take, each of one call or of one batch.
    bool warms_up = true;
};

/// A trial ends before its `calls` once its median is known well enough.
struct Precision {
    double share = 0.02;  ///< Of the median, on each side of it, that its confidence interval may take.
    std::uint64_t least_calls = 10;
};

struct EngineOptions {
    std::uint64_t warm_up_calls = 2;  ///< Of each candidate, but no more than its timed ones.
    /// No call starts after it is spent, and no warm-up call after a quarter of it.
    std::optional<std::chrono::duration<double>> budget = {};
    std::function<void(double)> on_progress = {};  ///< Told the share that is done, on rank 0.
    std::optional<Precision> precision = {};
    /// Calls that warm up quicker than this are timed in batches that take about this long: `run` is repeated between
    /// one `prepare` and one `check`, and the time is the mean.
    std::chrono::nanoseconds least_batch_time = {};
    bool keeps_own_times = false;
    bool checks_results = true;  ///< Which takes a collective after each time.
};

struct Measurements {
    /// By trial, the slowest rank's in each call. Only on rank 0, unless a `precision` is asked for.
    std::vector<std::vector<std::uint64_t>> times_ns;
    std::vector<std::vector<std::uint64_t>> own_times_ns = {};  ///< Likewise this rank's, with `keeps_own_times`.
    /// Likewise the most that other processes on the cores added to a call of two ranks, with `keeps_own_times`.
    std::vector<std::vector<std::uint64_t>> core_delays_ns = {};
    std::vector<std::uint64_t> batch_calls = {};  ///< By trial.
    bool budget_was_spent = false;                ///< With calls still to make.
    int signal = 0;                               ///< The one that ended it early, if any did.
};

/// Times calls from a common start. The trials take turns in proportion to their calls, so that a change in the
/// machine's load, or an early end, falls on all alike. Profilers see the timed calls and nothing else.
/// Every rank passes matching trials; a failed check on any throws `JobError` on all.
Measurements measure(World& world, std::span<const Trial> trials, const EngineOptions& options);

}  // namespace a2ascope
