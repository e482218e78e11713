#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace a2ascope {

/// How the calling thread has fared on its core so far.
struct CoreUse {
    std::uint64_t elapsed_ns = 0;
    std::uint64_t running_ns = 0;
    std::uint64_t preemptions = 0;

    static CoreUse now() {
        const auto read = [](clockid_t clock) {
            timespec time{};
            ::clock_gettime(clock, &time);
            return static_cast<std::uint64_t>(time.tv_sec * 1'000'000'000 + time.tv_nsec);
        };
        CoreUse use{.running_ns = read(CLOCK_THREAD_CPUTIME_ID)};
        rusage usage{};
        ::getrusage(RUSAGE_THREAD, &usage);
        use.preemptions = static_cast<std::uint64_t>(usage.ru_nivcsw);
        use.elapsed_ns = read(CLOCK_MONOTONIC);
        return use;
    }
};

/// The most that other processes on the cores added to each of `calls` between two ranks, of which the other fared no
/// worse than this one. Only a few of the waits for a core can hold a call up, at the turns of its protocol; in the
/// others, the rank would have polled in vain.
constexpr std::uint64_t delay_by_others_ns(CoreUse before, CoreUse after, std::uint64_t calls) {
    constexpr std::uint64_t turns_of_a_call = 3;
    const std::uint64_t waits = after.preemptions - before.preemptions;
    const std::uint64_t elapsed_ns = after.elapsed_ns - before.elapsed_ns;
    const std::uint64_t waiting_ns = elapsed_ns - std::min(elapsed_ns, after.running_ns - before.running_ns);
    return waits == 0 ? 0 : 2 * (waiting_ns / waits) * std::min(waits, turns_of_a_call * calls) / calls;
}

}  // namespace a2ascope
