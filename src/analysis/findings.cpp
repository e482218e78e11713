#include "analysis/findings.hpp"

#include <algorithm>
#include <set>
#include <tuple>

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

std::vector<const CheckFinding*> in_order(const std::vector<CheckFinding>& findings) {
    std::vector<const CheckFinding*> ordered;
    ordered.reserve(findings.size());
    for (const CheckFinding& finding : findings) ordered.push_back(&finding);
    std::ranges::stable_sort(ordered, {}, [](const CheckFinding* finding) {
        const std::string place = finding->sides.empty() ? "" : call_place(finding->sides.front().stack);
        return std::tuple(finding->kind, place.substr(0, place.rfind(':')), place.size(), place);  // Line 9 before 10.
    });
    return ordered;
}

/// The checker has said more about these counts than the matrices can.
bool is_explained(const CallSite& site, const StackIndex& stacks, const std::vector<CheckFinding>& findings) {
    const std::string place = call_place(stacks.frames(site.stack));
    return std::ranges::any_of(findings, [&](const CheckFinding& finding) {
        const auto is_here = [&](const FindingSide& side) { return call_place(side.stack) == place; };
        return is_error(finding.kind) && std::ranges::any_of(finding.sides, is_here);
    });
}

}  // namespace

Findings find_problems(const Selection& selection, const StackIndex& stacks) {
    const Profile& profile = selection.profile();
    Findings findings;
    findings.checked = in_order(profile.findings);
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
        if (is_explained(site, stacks, profile.findings)) continue;
        const std::optional<MismatchedPair> example = first_mismatch(profile, profile.kinds[site.kinds.front()]);
        if (example) findings.mismatches.push_back({std::move(site), *example});
    }
    return findings;
}

}  // namespace a2ascope
