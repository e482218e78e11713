#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

/// Index in `Profile::stacks`, or `no_id` where no stack was recorded.
using StackId = std::uint32_t;

/// Knows which stacks are the same to a reader: those with the same functions and lines, whatever their addresses.
/// Each such set goes by the id of its first stack. The profile must outlive the index.
class StackIndex {
public:
    explicit StackIndex(const Profile& profile);

    StackId representative(StackId stack) const { return representatives_[stack]; }
    /// The stack of the lowest rank that recorded the call.
    StackId stack_of(const CallKind& kind) const { return lowest_by_row_[kind.stacks]; }
    /// Empty for `no_id`.
    const Stack& frames(StackId stack) const;

    /// For each stack, its innermost application frame and then each caller at which it parts from another of `stacks`
    /// that was the same up to there: the fewest frames that tell wrapped calls apart.
    std::vector<std::vector<const Frame*>> telling_frames(std::span<const StackId> stacks) const;

private:
    const Profile* profile_;
    InternTable<std::uint32_t> paths_;  // The application frames of a stack, each as a number for its place.
    std::vector<std::uint32_t> path_of_stack_;
    std::vector<StackId> representatives_;
    std::vector<StackId> lowest_by_row_;
};

}  // namespace a2ascope
