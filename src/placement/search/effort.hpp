#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "placement/placement.hpp"

namespace a2ascope::search {

/// How much of the search is over, from 0 to 1: by a count of steps, or by the clock if there is a budget. A step is
/// about as much work as reading one link.
class Effort {
public:
    using Clock = std::chrono::steady_clock;

    Effort(const PlacementOptions& options, double steps)
        : steps_(steps), is_reduced_(options.effort < 1), budget_(options.budget), on_progress_(options.on_progress) {}

    void spend(double steps) { spent_steps_ += steps; }
    /// Ends a budget earlier, to leave time for what follows the search.
    void reserve(std::chrono::duration<double> time) {
        if (budget_) *budget_ -= time;
    }
    std::chrono::duration<double> elapsed() const { return Clock::now() - began_; }
    bool has_budget() const { return budget_.has_value(); }
    /// Less than the default was asked for, so even work that the default always does must fit.
    bool is_hurried() const { return budget_ || is_reduced_; }

    /// Also tells the user, at each hundredth.
    double spent() {
        const double share = !budget_ ? spent_steps_ / steps_ : budget_->count() > 0 ? elapsed() / *budget_ : 1;
        if (share < 1 && share >= reported_ + 0.01) on_progress_(reported_ = share);
        return share;
    }
    /// The point at which `portion` of what is left before `end` will be spent.
    double after(double portion, double end) {
        const double now = spent();
        return now + portion * std::max(0.0, end - now);
    }
    double steps_until(double end) const { return std::max(0.0, end * steps_ - spent_steps_); }
    /// Whether work that cannot be interrupted would be over by `end`.
    bool allows(double steps, double end) {
        constexpr double slow_step_seconds = 2e-9;
        return budget_ ? elapsed().count() + steps * slow_step_seconds <= end * budget_->count()
                       : spent_steps_ + steps <= end * steps_;
    }

private:
    Clock::time_point began_ = Clock::now();
    double steps_;
    bool is_reduced_;
    double spent_steps_ = 0;
    double reported_ = -1;
    std::optional<std::chrono::duration<double>> budget_;
    OnProgress on_progress_;
};

}  // namespace a2ascope::search
