#include "schedule/schedule.hpp"

#include <bit>
#include <climits>

#include "model/error.hpp"

namespace a2ascope {

Schedule::Schedule(Algorithm algorithm, std::uint32_t ranks)
    : algorithm_(algorithm),
      ranks_(ranks),
      radix_(std::max(2U, algorithm.family == Algorithm::Family::radix ? std::min(algorithm.radix, ranks) : ranks)),
      swaps_(one_by_one() && std::has_single_bit(ranks)) {
    if (!algorithm.has_schedule()) throw Error(algorithm.name() + " is not one schedule of messages");
    if (ranks == 0 || ranks > INT_MAX) throw Error("a schedule needs from 1 to " + std::to_string(INT_MAX) + " ranks");
    for (std::uint64_t weight = 1; weight < ranks; weight *= radix_) {
        weights_[digits_] = static_cast<std::uint32_t>(weight);
        steps_ += std::min(radix_ - 1, (ranks - 1) / weights_[digits_]);
        ++digits_;
    }
}

std::uint32_t Schedule::blocks(ScheduleStep step) const {
    const std::uint64_t period = std::uint64_t{step.weight} * radix_;
    const std::uint64_t from_first = ranks_ - step.distance();
    return static_cast<std::uint32_t>(from_first / period * step.weight +
                                      std::min<std::uint64_t>(from_first % period, step.weight));
}

std::uint64_t Schedule::blocks_per_rank() const {
    std::uint64_t total = 0;
    for (std::uint32_t position = 0; position < digits_; ++position) {
        total += ranks_ - blocks({0, position, 0, weights_[position]});  // All but the slots with a 0 there.
    }
    return total;
}

}  // namespace a2ascope
