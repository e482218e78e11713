// Preloaded, it gives a process the clocks of a badly kept host: all run 10% fast, and the date is 2 s ahead.
// They agree with the true ones at the monotonic time in CLOCK_SKEW_SINCE_NS, so that processes can share them.

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const long long second_ns = 1000000000;

static long long to_ns(struct timespec time) {
    return time.tv_sec * second_ns + time.tv_nsec;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
int clock_gettime(clockid_t clock, struct timespec* time) {
    if (syscall(SYS_clock_gettime, clock, time) != 0) return -1;
    if (clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_RAW && clock != CLOCK_REALTIME) return 0;
    struct timespec monotonic = *time;
    if (clock != CLOCK_MONOTONIC) syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &monotonic);
    const long long gained_ns = (to_ns(monotonic) - atoll(getenv("CLOCK_SKEW_SINCE_NS"))) / 10;
    const long long skewed_ns = to_ns(*time) + gained_ns + (clock == CLOCK_REALTIME ? 2 * second_ns : 0);
    *time = (struct timespec){skewed_ns / second_ns, skewed_ns % second_ns};
    return 0;
}
