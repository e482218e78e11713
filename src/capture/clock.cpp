#include "capture/clock.hpp"

#include <cstdlib>
#include <ctime>
#include <string_view>

#include "store/system_files.hpp"

namespace a2ascope {
namespace {

std::uint64_t read_ns(clockid_t clock) {
    timespec now{};
    ::clock_gettime(clock, &now);
    return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

}  // namespace

void choose_clock() {
    const char* choice = std::getenv("A2ASCOPE_CLOCK");
    ticks_are_cycles = (choice == nullptr || std::string_view(choice) != "monotonic") &&
                       read_system_file("/sys/devices/system/clocksource/clocksource0/current_clocksource") == "tsc\n";
}

std::uint64_t steady_ns() {
    return read_ns(CLOCK_MONOTONIC);
}

Anchor read_anchor() {
    // Any one reading may be interrupted, so the tightest of a few is kept.
    Anchor best;
    std::uint64_t tightest = UINT64_MAX;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const std::uint64_t before = read_ticks();
        const std::uint64_t steady = steady_ns();
        const std::uint64_t between = read_ticks();
        const std::uint64_t wall = read_ns(CLOCK_REALTIME);
        const std::uint64_t width = read_ticks() - before;
        if (width >= tightest) continue;
        tightest = width;
        best = {ticks_are_cycles ? before + (between - before) / 2 : steady, steady, wall};
    }
    return best;
}

}  // namespace a2ascope
