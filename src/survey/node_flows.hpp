#pragma once

#include <algorithm>

#include "analysis/hosts.hpp"
#include "survey/instrument.hpp"

// Timing pairings of nodes. Each node is played by its first rank.

namespace a2ascope {

inline constexpr std::uint64_t smallest_message_bytes = 4;
inline constexpr std::uint64_t largest_transfer_bytes = 8 << 20;

/// The part of a time that would grow with the size, given that of the smallest. Noise may hide it, so it is never
/// none.
constexpr std::uint64_t time_for_bytes(std::uint64_t time_ns, std::uint64_t fixed_ns) {
    return std::max(time_ns - std::min(time_ns, fixed_ns), time_ns / 4);
}

/// Times `probe` on each pairing, and each flow of it.
std::vector<Reading> time_pairings(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& pairings,
                                   Probe probe);

/// The size of the messages with which one sample of each pairing takes about `pass_ns` in all.
std::uint64_t affordable_bytes(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& pairings,
                               double pass_ns);

struct Retest {
    enum class Kind : std::uint8_t { unproven, cleared, slow };
    Kind kind = Kind::unproven;
    std::uint64_t best_ns = UINT64_MAX;
};

/// Times the suspects again, in turn with the controls. Disturbance only adds time, so a suspect is slow only if its
/// best time stays above `factor` times the median of every control, and most of its times do so even less the time
/// that its ranks waited for a core. The likeliest go first, in case time runs out.
std::vector<Retest> retest(const TimeSlot& slot, const HostMap& hosts, const std::vector<Pairing>& suspects,
                           const std::vector<Pairing>& controls, Probe probe, double factor);

}  // namespace a2ascope
