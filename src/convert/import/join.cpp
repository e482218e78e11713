#include "convert/import/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace a2ascope::importing {
namespace {

// A line of a few bytes can list any number of calls, and each costs time for each of its ranks.
constexpr double max_calls = 1e9;
constexpr double max_rank_calls = 2e10;
constexpr double max_total_bytes = 0x1p63;
constexpr std::uint64_t unknown_communicator = UINT64_MAX;

/// Adds the calls at which what `indexes` say may change. `edges` stay sorted and distinct.
void add_edges(std::vector<std::uint64_t>& edges, const auto&... indexes) {
    const auto add_of = [&](const auto& index) {
        const auto known = static_cast<std::ptrdiff_t>(edges.size());
        for (const auto& entry : index.entries()) {
            if (edges.empty() || edges.back() != entry.calls.first) edges.push_back(entry.calls.first);
            edges.push_back(entry.calls.last + 1);
        }
        std::inplace_merge(edges.begin(), edges.begin() + known, edges.end());
        edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    };
    (add_of(indexes), ...);
}

/// Locations and backtraces may list more calls than were measured, so they add none unless nothing was.
void for_each_stretch(const Lead& lead, JoinedCalls& joined, const auto& visit) {
    std::vector<std::uint64_t> edges;
    add_edges(edges, lead.sent, lead.received, lead.durations, lead.waits);
    const bool has_measurements = !edges.empty();
    add_edges(edges, lead.locations, lead.traces);

    bool has_begun = false;
    for (std::size_t edge = 1; edge < edges.size(); ++edge) {
        const std::uint64_t call = edges[edge - 1];
        const Stretch stretch{{call, edges[edge] - 1},   lead.sent.find(call),  lead.received.find(call),
                              lead.durations.find(call), lead.waits.find(call), lead.traces.find(call),
                              lead.locations.find(call)};
        const bool is_measured = stretch.sent || stretch.received || stretch.durations || stretch.waits;
        if (has_measurements ? is_measured : stretch.location != nullptr) {
            visit(stretch);
            has_begun = true;
        } else if (stretch.location != nullptr && has_begun) {
            joined.calls_unmeasured += stretch.calls.size();
            const std::string place = stretch.location->place.name();
            if (joined.unmeasured_at.empty() || joined.unmeasured_at.back() != place)
                joined.unmeasured_at.push_back(place);
        }
    }
}

/// A communicator's size, and the line that tells it.
struct StatedSize {
    std::uint32_t ranks = 0;
    Place place;
};

StatedSize size_of(const Stretch& stretch) {
    StatedSize size;
    const auto agree = [&](const auto* block) {
        if (block == nullptr) return;
        if (size.ranks == 0) size = {narrow<std::uint32_t>(block->size), block->place};
        if (block->size != size.ranks) {
            block->place.fail(fmt::format("call {} has {} ranks here, but {} at {}", stretch.calls.first, block->size,
                                          size.ranks, size.place.name()));
        }
    };
    agree(stretch.sent);
    agree(stretch.received);
    agree(stretch.durations);
    agree(stretch.waits);
    if (size.ranks > 0) return size;
    return {narrow<std::uint32_t>(stretch.location->ranks.size()), stretch.location->place};
}

std::uint64_t communicator_of(const Stretch& stretch, const Lead& lead) {
    if (stretch.location != nullptr) return stretch.location->communicator;
    if (stretch.durations != nullptr) return stretch.durations->communicator;
    if (stretch.waits != nullptr) return stretch.waits->communicator;
    if (stretch.trace != nullptr) return stretch.trace->communicator;
    return lead.communicators.size() == 1 ? *lead.communicators.begin() : unknown_communicator;
}

/// A communicator before its members are known.
struct Candidate {
    const Location* location = nullptr;
    Place first_place;
    std::uint64_t calls = 0;
    std::deque<Stretch> stretches;
};

/// Operation, lead, id and size: the profiler gives one id to all the communicators that reuse a handle.
using Candidates = std::map<std::tuple<Collective, Rank, std::uint64_t, std::uint32_t>, Candidate>;

class Totals {
public:
    void add(const Stretch& stretch, const StatedSize& size) {
        const auto calls = static_cast<double>(stretch.calls.size());
        calls_ += calls;
        rank_calls_ += calls * size.ranks;
        if (const CountBlock* counts = stretch.sent != nullptr ? stretch.sent : stretch.received) {
            bytes_ += calls * counts->bytes;
        }
        if (calls_ > max_calls || rank_calls_ > max_rank_calls) {
            size.place.fail(fmt::format("too many calls: the limits are {:.0f} calls and {:.0f} calls times ranks",
                                        max_calls, max_rank_calls));
        }
        if (bytes_ > max_total_bytes) size.place.fail("the calls add up to more than 8 EiB");
    }

private:
    double calls_ = 0;
    double rank_calls_ = 0;
    double bytes_ = 0;
};

Candidates group_by_communicator(const Folder& folder, JoinedCalls& joined) {
    Candidates candidates;
    Totals totals;
    for (const auto& entry : folder.leads) {
        const Lead& lead = entry.second;
        for_each_stretch(lead, joined, [&](const Stretch& stretch) {
            const StatedSize size = size_of(stretch);
            totals.add(stretch, size);
            const std::uint64_t id = communicator_of(stretch, lead);
            Candidate& candidate = candidates[{entry.first.first, entry.first.second, id, size.ranks}];
            if (candidate.stretches.empty()) {
                const Location* location = lead.location_of(id);
                if (location != nullptr && location->ranks.size() == size.ranks) candidate.location = location;
                candidate.first_place = size.place;
            }
            candidate.calls += stretch.calls.size();
            candidate.stretches.push_back(stretch);
        });
    }
    return candidates;
}

/// Whether nothing speaks against every call being on MPI_COMM_WORLD.
bool looks_like_world(const Folder& folder, const Candidates& candidates) {
    const std::uint32_t size = std::get<3>(candidates.begin()->first);
    for (const auto& [key, lead] : folder.leads) {
        for (const Location& location : lead.locations.items()) {
            if (location.ranks != first_ranks(size)) return false;
        }
    }
    if (folder.has_cut_rank_list && !folder.world_size) return false;
    return std::ranges::all_of(folder.files, [](const RawFile& file) { return file.lead == 0; }) &&
           std::ranges::all_of(candidates, [&](const auto& entry) { return std::get<3>(entry.first) == size; }) &&
           folder.world_size.value_or(size) == size &&
           (folder.located_ranks.empty() || folder.located_ranks.size() == size);
}

[[noreturn]] void fail_without_calls(const Folder& folder) {
    std::string message = folder.path.string() + " has no counts, times or locations of any all-to-all call";
    const auto add = [&](std::string_view what, const std::vector<std::string>& files) {
        if (!files.empty()) message += fmt::format("; {} {}", files.front(), what);
    };
    add("is empty", folder.empty_files);
    add("is cut off", folder.cut_files);
    add("is of MPI_Allgatherv", folder.foreign_files);
    throw Error(message);
}

}  // namespace

JoinedCalls join_calls(const Folder& folder) {
    JoinedCalls joined;
    Candidates candidates = group_by_communicator(folder, joined);
    if (candidates.empty()) fail_without_calls(folder);
    const bool is_world = looks_like_world(folder, candidates);
    const bool has_locations = std::ranges::any_of(candidates, [](const auto& entry) { return entry.second.location; });

    joined.rank_count = folder.world_size.value_or(narrow<std::uint32_t>(folder.located_ranks.size()));
    for (auto& [key, candidate] : candidates) {
        const auto [collective, lead, id, size] = key;
        Group group;
        if (candidate.location != nullptr) {
            group.ranks = candidate.location->ranks;
        } else if (is_world) {
            group.ranks = first_ranks(size);
            joined.calls_read_as_world += candidate.calls;
        } else if (size == 1) {
            group.ranks = {lead};
        } else if (has_locations) {
            joined.calls_left_out += candidate.calls;
            joined.left_out_at.push_back(candidate.first_place.name());
            continue;
        } else {
            candidate.first_place.fail(fmt::format(
                "no location file says which world ranks are in this communicator of {} ranks, led by rank {}, and "
                "the job had others than MPI_COMM_WORLD; run it again with the profiler's location library",
                size, lead));
        }
        joined.rank_count = std::max(joined.rank_count, std::ranges::max(group.ranks) + 1);
        joined.communicators.push_back({collective, std::move(group), std::move(candidate.stretches)});
    }
    return joined;
}

}  // namespace a2ascope::importing
