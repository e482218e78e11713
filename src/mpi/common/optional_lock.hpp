#pragma once

#include <sched.h>

#include <atomic>

namespace a2ascope {

/// A lock that costs nothing unless threads may call MPI at once. It is held for nanoseconds, so it spins.
class OptionalLock {
public:
    explicit OptionalLock(bool needed) : needed_(needed) {}

    [[gnu::always_inline]] void lock() {
        if (needed_ && held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
            wait();
    }
    [[gnu::always_inline]] void unlock() { held_.store(false, std::memory_order_release); }

private:
    [[gnu::noinline]] void wait() {
        for (unsigned spins = 0;
             held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire); ++spins) {
            if (spins > 200) sched_yield();  // The holder is writing to disk, or has lost its core.
        }
    }

    bool needed_;
    std::atomic<bool> held_{false};
};

}  // namespace a2ascope
