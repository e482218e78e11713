#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace a2ascope::check {

/// How long a request may be held back for its check. It halves when that was in vain, and doubles after a run of
/// timely checks. The run must be longer after each relapse, or a program that mixes both would stall for ever.
class Grace {
public:
    static constexpr std::uint64_t longest_ns = 2'000'000'000;
    static constexpr std::uint64_t shortest_ns = 1'000'000;

    std::uint64_t ns() const { return ns_; }

    void note_in_vain() {
        ns_ = std::max(ns_ / 2, shortest_ns);
        if (std::exchange(has_grown_, false)) run_needed_ *= 2;
        run_ = 0;
    }
    void note_timely(std::uint64_t checks) {
        for (run_ += checks; run_ >= run_needed_ && ns_ < longest_ns; run_ -= run_needed_) {
            ns_ = std::min(ns_ * 2, longest_ns);
            has_grown_ = true;
        }
    }

private:
    std::uint64_t ns_ = longest_ns;
    std::uint64_t run_ = 0;
    std::uint64_t run_needed_ = 4;
    bool has_grown_ = false;
};

}  // namespace a2ascope::check
