#pragma once

#include <cstdint>
#include <vector>

#include "survey/pairings.hpp"

namespace a2ascope {

enum class ProbeKind : std::uint8_t {
    ping_pong,  ///< A message there and one back. Its time is half of that.
    stream,     ///< `window` messages at once, and an empty answer.
    alltoall,
    alltoallv,
    allreduce,
    barrier,
};

/// One thing to time.
struct Probe {
    ProbeKind kind = ProbeKind::barrier;
    std::uint64_t bytes = 0;  ///< Of a message or a block.
    std::uint64_t window = 1;
    std::uint64_t pairing = 0;  ///< Among those of its `ProbeSet`.
    std::uint64_t ranks = 0;    ///< A collective is called by the first so many. 0 for messages.
    std::uint64_t samples = 1;
    bool is_batched = false;  ///< If its calls are short.
};

/// Probes that take turns.
struct ProbeSet {
    std::vector<Pairing> pairings = {};  ///< Of ranks.
    std::vector<Probe> probes = {};
    double budget_ns = 0;
    bool times_each_flow = false;
};

/// It has fewer samples than were asked for, even none, if its median was soon precise or time ran out.
struct Reading {
    std::vector<std::uint64_t> times_ns = {};                    ///< The slowest rank's.
    std::vector<std::vector<std::uint64_t>> flow_times_ns = {};  ///< By flow, if asked for.
    /// With those, how much of each time may have gone in waiting for a core.
    std::vector<std::uint64_t> core_delays_ns = {};
    std::uint64_t batch_calls = 1;
};

/// The whole job, as the one rank that leads a survey sees it.
class Instrument {
public:
    virtual ~Instrument() = default;
    /// A reading for each probe.
    virtual std::vector<Reading> measure(const ProbeSet& set) = 0;
    virtual double elapsed_ns() const = 0;
    /// The one that asked the job to stop, if any has. Nothing is measured after it.
    virtual int signal() const = 0;
    /// The most that a rank can send in one call.
    virtual std::uint64_t buffer_bytes() const = 0;
};

/// A stretch of the survey's time.
class TimeSlot {
public:
    TimeSlot(Instrument& instrument, double length_ns)
        : instrument_(instrument), end_ns_(instrument.elapsed_ns() + length_ns) {}

    Instrument& instrument() const { return instrument_; }
    double left_ns() const { return instrument_.signal() == 0 ? end_ns_ - instrument_.elapsed_ns() : 0; }
    /// The next `share` of what is left, so what one part does not use goes to the later ones.
    TimeSlot part(double share) const { return {instrument_, share * left_ns()}; }

    std::vector<Reading> measure(ProbeSet set) const {
        set.budget_ns = left_ns();
        if (set.budget_ns <= 0 || set.probes.empty()) return std::vector<Reading>(set.probes.size());
        return instrument_.measure(set);
    }

private:
    Instrument& instrument_;
    double end_ns_;
};

}  // namespace a2ascope
