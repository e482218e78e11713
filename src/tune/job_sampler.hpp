#pragma once

#include <chrono>
#include <map>

#include "measure/step_candidate.hpp"
#include "tune/library.hpp"
#include "tune/sampler.hpp"

namespace a2ascope::tune {

/// Rank 0 alone decides what to time, and sends the others its orders. They `serve` until it calls `dismiss`.
class JobSampler final : public Sampler {
public:
    using Clock = std::chrono::steady_clock;

    JobSampler(World& world, Controls& controls, Library& library, Clock::time_point start)
        : world_(world), controls_(controls), library_(library), start_(start) {}

    double elapsed_s() const override { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    bool is_stopped() const override { return signal_ != 0; }
    std::vector<std::vector<std::uint64_t>> sample(const Visit& visit) override;
    void use_table(const exchange::Table& table) override;

    void serve();
    void dismiss();

    int signal() const { return signal_; }
    bool ran_short_of_memory() const { return ran_short_of_memory_; }

private:
    /// `step` is null but on rank 0.
    std::vector<std::vector<std::uint64_t>> carry_out(ByteReader order, const Step* step);
    /// Null if its buffers do not fit.
    const RankPart* part_of(std::size_t point, const Step* step);

    World& world_;
    Controls& controls_;
    Library& library_;
    Clock::time_point start_;
    std::map<std::size_t, std::size_t> part_of_point_;
    std::vector<RankPart> parts_;
    std::optional<Workspace> workspace_;
    int signal_ = 0;
    bool ran_short_of_memory_ = false;
};

}  // namespace a2ascope::tune
