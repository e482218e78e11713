#include "convert/peer_export/leads.hpp"

#include <algorithm>
#include <map>

#include "convert/positions.hpp"
#include "convert/rank_timelines.hpp"

namespace a2ascope::peer_export {
namespace {

const Group& group_of(const CallTable& table, const Call& call) {
    return table.profile().groups[table.kind(call).group];
}

Rank lead_of(const CallTable& table, const Call& call) {
    return group_of(table, call).ranks.at(0);
}

void number_by_time(const CallTable& table, std::map<Rank, Lead>& leads) {
    std::vector<Rank> ranks;
    ranks.reserve(leads.size());
    for (const auto& entry : leads) ranks.push_back(entry.first);
    for_each_timeline(table, ranks, [&](Rank rank, std::span<Stay> stays) {
        Lead& lead = leads[rank];
        for (const Stay& stay : stays) {
            const CallTable::Entry& call = table.calls()[stay.call];
            if (lead_of(table, call) == rank) lead.calls.push_back({&call, lead.calls_made});
            ++lead.calls_made;
        }
    });
}

void keep_numbers(const CallTable& table, std::map<Rank, Lead>& leads) {
    // The peer counts MPI_Alltoall apart, so beside MPI_Alltoallv its calls need numbers that are free.
    const auto is_alltoall = [&](const Call& call) {
        return table.kind(call).operation == Operation{Collective::alltoall};
    };
    std::uint64_t first_free = 0;
    for (const Call& call : table.calls()) first_free = std::max(first_free, is_alltoall(call) ? 0 : call.number + 1);
    for (const CallTable::Entry& call : table.calls()) {
        leads[lead_of(table, call)].calls.push_back({&call, call.number + (is_alltoall(call) ? first_free : 0)});
    }
    const std::vector<std::size_t> calls_made = table.calls_by_rank();
    for (auto& [rank, lead] : leads) {
        std::ranges::stable_sort(lead.calls, {}, &LedCall::number);
        lead.calls_made = std::max(calls_made[rank], lead.calls.back().number + 1);
    }
}

void number_communicators(const CallTable& table, Lead& lead) {
    std::map<std::uint64_t, std::uint32_t> ids;
    for (LedCall& led : lead.calls) {
        const auto [entry, is_new] = ids.try_emplace(led.call->communicator, lead.communicators.size());
        if (is_new) {
            const Group& group = group_of(table, *led.call);
            lead.communicators.push_back({&group, positions_in(table.ranks(*led.call), group), {}});
        }
        led.communicator = entry->second;
        if (*lead.communicators[led.communicator].group != group_of(table, *led.call)) {
            throw Error("the profile is damaged: a communicator changes its ranks");
        }
        lead.communicators[led.communicator].calls.push_back(led);
    }
}

}  // namespace

std::vector<Lead> find_leads(const CallTable& table) {
    std::map<Rank, Lead> by_rank;
    for (const Call& call : table.calls()) by_rank.try_emplace(lead_of(table, call));
    (table.profile().run.has_timestamps() ? number_by_time : keep_numbers)(table, by_rank);

    std::vector<Lead> leads;
    for (auto& [rank, lead] : by_rank) {
        lead.rank = rank;
        number_communicators(table, lead);
        leads.push_back(std::move(lead));
    }
    return leads;
}

std::vector<std::uint64_t> numbers_of(std::span<const LedCall> calls) {
    std::vector<std::uint64_t> numbers;
    numbers.reserve(calls.size());
    for (const LedCall& call : calls) numbers.push_back(call.number);
    return numbers;
}

}  // namespace a2ascope::peer_export
