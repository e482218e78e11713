#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "analysis/selection.hpp"
#include "model/call_block.hpp"
#include "view/recent.hpp"

namespace a2ascope {

/// A profile's blocks of calls, in any order.
struct StoredBlocks {
    std::size_t count = 0;
    std::function<void(std::size_t index, CallBlock& block)> read = {};
};

/// The selected calls in order of time. It keeps nothing for each rank, and decodes a call's block again when asked.
class CallIndex {
public:
    /// The times are the most that any rank took, or `no_time`.
    struct Entry {
        std::uint64_t order = 0;   ///< From `CallOrder`.
        std::uint32_t stored = 0;  ///< How many calls the profile stores before it.
        KindId kind = 0;
        std::uint64_t early_ns = no_time;
        std::uint64_t duration_ns = no_time;
        std::uint64_t wait_ns = no_time;
    };

    CallIndex(const Selection& selection, StoredBlocks blocks);

    std::span<const Entry> calls() const { return calls_; }
    /// By position; valid until the next call.
    std::span<const Sample> samples(const Entry& call);
    /// How many `samples` has had to decode so far.
    std::uint64_t decoded_samples() const { return decoded_samples_; }

private:
    static constexpr std::size_t kept_samples = 1 << 21;

    StoredBlocks blocks_;
    std::vector<Entry> calls_;
    std::vector<std::uint32_t> first_of_block_;  // As `Entry::stored`.
    Recent<std::size_t, CallBlock> decoded_{kept_samples};
    std::uint64_t decoded_samples_ = 0;
};

}  // namespace a2ascope
