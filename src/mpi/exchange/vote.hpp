#pragma once

#include <algorithm>
#include <cstdint>

namespace a2ascope::exchange {

/// The most that an algorithm carries in one attempt. The same on all ranks.
struct Limits {
    std::uint32_t block_bytes;
    std::uint32_t total_bytes;
};

/// What one rank knows of a call, or several together. It travels with the blocks, and no rank takes a block from
/// another before it has every rank's vote, so that all serve the call or none does.
struct Vote {
    /// Sizes stop here, far above what memory is allowed.
    static constexpr std::uint32_t huge = INT32_MAX;
    static constexpr std::uint32_t uneven = huge + 1;
    static constexpr std::uint32_t veto = huge + 2;

    /// What is sent less what is expected, with a random weight for each pair. Over all ranks it is 0 if counts match.
    std::uint64_t balance = 0;
    std::uint32_t block_bytes = 0;  ///< The largest block between two ranks.
    std::uint32_t total_bytes = 0;  ///< The most that a rank sends to others.
    std::uint32_t form = uneven;    ///< The block size of an Alltoall, or `uneven`, or `veto`.

    void add(const Vote& other) {
        balance += other.balance;
        block_bytes = std::max(block_bytes, other.block_bytes);
        total_bytes = std::max(total_bytes, other.total_bytes);
        if (form != other.form) form = veto;
    }
    /// Once false, it stays so whatever is added.
    bool fits(Limits limits) const {
        return form != veto && block_bytes <= limits.block_bytes && total_bytes <= limits.total_bytes;
    }
    /// For the votes of all ranks.
    bool is_sound() const { return form != veto && balance == 0; }
    bool passes(Limits limits) const { return fits(limits) && balance == 0; }
};

}  // namespace a2ascope::exchange
