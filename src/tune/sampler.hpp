#pragma once

#include <cstdint>
#include <vector>

#include "tune/results.hpp"

namespace a2ascope::tune {

/// Some rounds at one point, in each of which every contender is timed once.
struct Visit {
    const Series& series;
    const Point& point;
    std::vector<Contender> contenders;
    std::uint64_t rounds = 1;
    std::uint64_t batch_calls = 1;  ///< Timed as one. The same for all, since a batch spreads the cost of starting.
    bool warms_up = false;
    double until_s = 0;  ///< No call starts later.
};

/// What the search asks of a job.
class Sampler {
public:
    virtual ~Sampler() = default;

    virtual double elapsed_s() const = 0;
    /// A signal has asked the job to end.
    virtual bool is_stopped() const = 0;
    /// By contender, the time of a call in each round. None for one that declines, or for any if memory is short.
    virtual std::vector<std::vector<std::uint64_t>> sample(const Visit& visit) = 0;
    /// For the contender `auto`.
    virtual void use_table(const exchange::Table& table) = 0;
};

}  // namespace a2ascope::tune
