#include "analysis/findings.hpp"

#include <set>

namespace a2ascope {
namespace {

std::vector<Rank> ranks_in_state(const Profile& profile, RankState state) {
    std::vector<Rank> ranks;
    for (Rank rank = 0; rank < profile.ranks.size(); ++rank) {
        if (profile.ranks[rank].state == state) ranks.push_back(rank);
    }
    return ranks;
}

UnfinishedCall who_was_inside(const Profile& profile, CallSite site) {
    std::set<Rank> inside;
    std::set<Rank> missing;
    for (const KindId id : site.kinds) {
        const CallKind& kind = profile.kinds[id];
        const std::vector<Rank> members = sorted_ranks(profile.groups[kind.group]);
        const std::vector<bool> recorded = recorded_positions(profile, kind);
        for (std::size_t position = 0; position < members.size(); ++position) {
            (recorded[position] ? inside : missing).insert(members[position]);
        }
    }
    std::erase_if(missing, [&](Rank rank) { return inside.contains(rank); });
    return {std::move(site), {inside.begin(), inside.end()}, {missing.begin(), missing.end()}};
}

/// In a partial call the matrices differ anyway, by the rows that are missing.
bool is_mismatched(const Profile& profile, const CallKind& kind) {
    return kind.expected != no_id && (!kind.partial || first_mismatch(profile, kind));
}

}  // namespace

Findings find_problems(const Selection& selection, const StackIndex& stacks) {
    const Profile& profile = selection.profile();
    Findings findings;
    findings.stopped_ranks = ranks_in_state(profile, RankState::stopped);
    findings.absent_ranks = ranks_in_state(profile, RankState::absent);
    findings.gave_up_ranks = ranks_in_state(profile, RankState::gave_up);

    std::vector<KindId> unfinished;
    std::vector<KindId> mismatched;
    for (KindId id = 0; id < profile.kinds.size(); ++id) {
        const CallKind& kind = profile.kinds[id];
        // Unfinished calls too: a mismatch may be just what stopped the job.
        if (is_mismatched(profile, kind)) mismatched.push_back(id);
        if (kind.unfinished) {
            unfinished.push_back(id);
            continue;
        }
        if (kind.partial) findings.partial_calls += profile.kind_totals[id].calls;
        if (profile.groups[kind.group].has_outsiders) findings.calls_with_outsiders += profile.kind_totals[id].calls;
    }

    for (CallSite& site : group_by_site(selection, stacks, unfinished)) {
        findings.unfinished.push_back(who_was_inside(profile, std::move(site)));
    }
    for (CallSite& site : group_by_site(selection, stacks, mismatched)) {
        const std::optional<MismatchedPair> example = first_mismatch(profile, profile.kinds[site.kinds.front()]);
        if (example) findings.mismatches.push_back({std::move(site), *example});
    }
    return findings;
}

}  // namespace a2ascope
