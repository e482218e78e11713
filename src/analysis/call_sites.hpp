#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/selection.hpp"
#include "analysis/stacks.hpp"

namespace a2ascope {

/// The calls of one operation from one stack.
struct CallSite {
    std::uint32_t number = 0;  ///< From 1, by falling time; set by `number_call_sites` only.
    Operation operation;
    StackId stack = no_id;
    Usage usage;
    std::vector<KindId> kinds;
};

/// The sites of `kinds`, which need not be selected, by falling time and then falling calls.
std::vector<CallSite> group_by_site(const Selection& selection, const StackIndex& stacks,
                                    std::span<const KindId> kinds);

std::vector<CallSite> number_call_sites(const Selection& selection, const StackIndex& stacks);

struct RanksAtStack {
    StackId stack = no_id;
    std::vector<Rank> ranks;  ///< Rising.
};

/// The stacks from which other ranks joined the site's calls, in order of their lowest rank.
std::vector<RanksAtStack> other_stacks(const Profile& profile, const StackIndex& stacks, const CallSite& site);

}  // namespace a2ascope
