#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace a2ascope::check {

/// In packed terms, the function is above this many bits.
inline constexpr unsigned function_shift = 16;

constexpr std::uint32_t function_of(std::uint32_t terms) {
    return terms >> function_shift;
}

/// What one rank says about a call, or many together. Its size is the same for every collective and any job.
struct Record {
    /// What was sent less what was expected: see `Weights`.
    std::uint64_t balance = 0;
    /// Of `Call::terms`.
    std::uint32_t lowest_terms = UINT32_MAX;
    std::uint32_t highest_terms = 0;
    /// Of the ranks that name a root.
    std::uint32_t lowest_root = UINT32_MAX;
    std::uint32_t highest_root = 0;
    /// Ranks that take themselves for the root. Without a root, hashes of the links sent on less those received on.
    std::uint32_t claims = 0;
    std::uint16_t reductions = 0;  ///< A bit for each that some rank passed.
    bool is_rooted : 1 = false;
    bool is_exempt : 1 = false;  ///< As in `Call`, for any rank.
    bool has_packed : 1 = false;

    void add(const Record& other) {
        balance += other.balance;
        lowest_terms = std::min(lowest_terms, other.lowest_terms);
        highest_terms = std::max(highest_terms, other.highest_terms);
        lowest_root = std::min(lowest_root, other.lowest_root);
        highest_root = std::max(highest_root, other.highest_root);
        claims += other.claims;
        reductions |= other.reductions;
        is_rooted |= other.is_rooted;
        is_exempt |= other.is_exempt;
        has_packed |= other.has_packed;
    }
    /// All but the type signatures match.
    bool agrees() const {
        return lowest_terms == highest_terms && std::popcount(reductions) <= 1 &&
               (!is_rooted || (lowest_root == highest_root && claims == 1));
    }
    bool passes() const {
        return is_exempt ? function_of(lowest_terms) == function_of(highest_terms) : agrees() && balance == 0;
    }
};

/// A record on its way along one edge of the overlay.
struct Packet {
    std::uint64_t round = 0;
    Record record;
};

}  // namespace a2ascope::check
