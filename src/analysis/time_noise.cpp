#include "analysis/time_noise.hpp"

#include <algorithm>

namespace a2ascope {
namespace {

/// A few calls can agree by luck, and one says nothing of scatter, so each kind gets one more that is off by this much.
constexpr double assumed_deviation = 0.25;

/// Welford's running mean and sum of squared deviations.
class Scatter {
public:
    void add(std::uint64_t time_ns) {
        const double deviation = static_cast<double>(time_ns) - mean_;
        mean_ += deviation / ++count_;
        squares_ += deviation * (static_cast<double>(time_ns) - mean_);
    }

    /// `calls` can be more than were added, where the file is damaged.
    double variance_of_sum(std::uint64_t sum_ns, std::uint64_t calls) const {
        const double assumed = assumed_deviation * ratio(sum_ns, calls);
        return static_cast<double>(calls) * (squares_ + assumed * assumed) / std::max(count_, 1.0);
    }

private:
    double count_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

}  // namespace

std::vector<TimeNoise> noise_by_kind(const Selection& selection, const BlockSource& blocks) {
    const Profile& profile = selection.profile();
    const bool separate_waits = profile.run.has_separate_waits();
    std::vector<Scatter> durations(profile.kinds.size());
    std::vector<Scatter> waits(profile.kinds.size());
    blocks([&](const CallBlock& block) {
        for (std::size_t index = 0; index < block.calls.size(); ++index) {
            CallTotals call;
            for (const Sample& sample : block.samples_of(index)) {
                if (sample.duration_ns != no_time) call.duration_ns += sample.duration_ns;
                if (sample.early_ns != no_time) call.wait_ns += separate_waits ? sample.early_ns : sample.wait_ns();
            }
            durations[block.calls[index].kind].add(call.duration_ns);
            waits[block.calls[index].kind].add(call.wait_ns);
        }
    });

    std::vector<TimeNoise> noise(profile.kinds.size());
    for (const KindId kind : selection.kinds()) {
        const CallTotals& totals = profile.kind_totals[kind];
        noise[kind] = {durations[kind].variance_of_sum(totals.duration_ns, totals.calls),
                       waits[kind].variance_of_sum(totals.wait_ns, totals.calls)};
    }
    return noise;
}

}  // namespace a2ascope
