#pragma once

#include <chrono>
#include <functional>

#include "survey/probe_candidates.hpp"

namespace a2ascope {

/// Rank 0 decides what to measure, and sends each set of probes to the others.
class JobInstrument final : public Instrument {
public:
    /// Throws `JobError` if there is no room for two buffers of that size in each rank.
    JobInstrument(World& world, std::uint64_t buffer_bytes);

    /// Every rank calls it, and rank 0 does `work`, which may measure. If that throws, all throw a `JobError`.
    void lead(const std::function<void()>& work);

    std::vector<Reading> measure(const ProbeSet& set) override;
    double elapsed_ns() const override;
    int signal() const override { return signal_; }
    std::uint64_t buffer_bytes() const override { return kit_.send_buffer.size(); }

    std::function<void()> on_sample = [] {};

private:
    Measurements take_part(const ProbeSet& set);

    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    ProbeKit kit_;
    int signal_ = 0;
};

}  // namespace a2ascope
