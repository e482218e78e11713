#include "analysis/call_sites.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "analysis/ordering.hpp"

namespace a2ascope {

std::vector<CallSite> group_by_site(const Selection& selection, const StackIndex& stacks,
                                    std::span<const KindId> kinds) {
    std::vector<CallSite> sites;
    std::unordered_map<std::uint64_t, std::size_t> site_of_key;
    for (const KindId id : kinds) {
        const CallKind& kind = selection.profile().kinds[id];
        const StackId stack = stacks.stack_of(kind);
        const std::uint64_t key = std::uint64_t{stack} * Operation::count + kind.operation.index();
        const auto [entry, is_new] = site_of_key.try_emplace(key, sites.size());
        if (is_new) sites.push_back({0, kind.operation, stack, {}, {}});
        sites[entry->second].usage += selection.usage(id);
        sites[entry->second].kinds.push_back(id);
    }
    std::stable_sort(sites.begin(), sites.end(), [](const CallSite& a, const CallSite& b) {
        return std::tie(a.usage.duration_ns, a.usage.calls) > std::tie(b.usage.duration_ns, b.usage.calls);
    });
    return sites;
}

std::vector<CallSite> number_call_sites(const Selection& selection, const StackIndex& stacks) {
    std::vector<CallSite> sites = group_by_site(selection, stacks, selection.kinds());
    std::uint32_t number = 0;
    for (CallSite& site : sites) site.number = ++number;
    return sites;
}

std::vector<RanksAtStack> other_stacks(const Profile& profile, const StackIndex& stacks, const CallSite& site) {
    std::set<std::pair<std::uint32_t, RowId>> groups_and_rows;
    for (const KindId kind : site.kinds)
        groups_and_rows.insert({profile.kinds[kind].group, profile.kinds[kind].stacks});

    std::map<StackId, std::vector<Rank>> ranks_by_stack;
    for (const auto& group_and_row : groups_and_rows) {
        std::vector<Rank> members;  // Sorted only when needed: mostly, all ranks have the site's own stack.
        for_each_run(profile.row(group_and_row.second), [&](Run run) {
            if (run.value > profile.stacks.size()) return;
            const StackId stack = stacks.representative(static_cast<StackId>(run.value - 1));
            if (stack == site.stack) return;
            if (members.empty()) members = sorted_ranks(profile.groups[group_and_row.first]);
            std::vector<Rank>& ranks = ranks_by_stack[stack];
            ranks.insert(ranks.end(), members.begin() + run.begin, members.begin() + run.end);
        });
    }

    std::vector<RanksAtStack> others;
    for (auto& [stack, ranks] : ranks_by_stack) {
        sort_unique(ranks);
        others.push_back({stack, std::move(ranks)});
    }
    std::stable_sort(others.begin(), others.end(),
                     [](const RanksAtStack& a, const RanksAtStack& b) { return a.ranks.front() < b.ranks.front(); });
    return others;
}

}  // namespace a2ascope
