#pragma once

#include <cstdint>

#include "journal/node_format.hpp"

namespace a2ascope {

/// Set by `choose_clock`.
inline bool ticks_are_cycles = false;

/// Takes the cycle counter where the kernel itself trusts it to be steady and equal on all cores, and otherwise, or
/// with A2ASCOPE_CLOCK=monotonic, CLOCK_MONOTONIC. Call it before any other function here.
void choose_clock();

std::uint64_t steady_ns();

inline std::uint64_t read_ticks() {
#if defined(__x86_64__)
    if (ticks_are_cycles) [[likely]]
        return __builtin_ia32_rdtsc();
#endif
    return steady_ns();
}

/// Never negative, though two close readings of the cycle counter can be taken out of order.
inline std::uint64_t ticks_since(std::uint64_t start, std::uint64_t now) {
    return now > start ? now - start : 0;
}

Anchor read_anchor();

}  // namespace a2ascope
