#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "placement/placement.hpp"

namespace a2ascope::search {

/// Who sends to whom. Rings and chains follow the communicator's order.
enum class Route : std::uint8_t {
    pattern,          ///< As recorded in `matrix`.
    point_to_point,   ///< As recorded, over the whole run.
    ring,             ///< A byte to the next rank.
    gathering_ring,   ///< To the next rank, all of `sizes` but that rank's.
    scattering_ring,  ///< To the next rank, all of `sizes` but the sender's.
    chain_from_root,  ///< A byte to the next rank, unless that is the root.
    chain_to_root,    ///< A byte to the rank before, unless the sender is the root.
    to_root,          ///< Each rank's `sizes`.
    from_root,        ///< Each rank's `sizes`.
    to_neighbours,    ///< The sender's `sizes`, to each of its receivers in `matrix`.
    from_both_sides,  ///< Half of the receiver's `sizes` from the next rank, and half from the one before.
};

/// The ranks of some calls.
struct Team {
    std::vector<Rank> ranks;           ///< Rising, so indexed by position.
    std::vector<std::uint32_t> order;  ///< Positions in the communicator's order, where a route needs them.
};

/// Calls whose messages are the same but for a factor.
struct Exchange {
    std::uint32_t team = 0;
    Route route = Route::pattern;
    MatrixId matrix = no_id;
    RowId sizes = empty_row;
    std::uint32_t root = no_id;  ///< A position.
    std::uint64_t weight = 0;    ///< The factors of all its calls, added up.
    std::uint64_t bytes = 0;     ///< In all its calls.
};

/// Each of the senders sends these runs. Both are by position.
using VisitSenders = std::function<void(std::span<const std::uint32_t> senders, std::span<const Run> runs)>;

/// `runs` rise.
inline std::uint64_t value_at(std::span<const Run> runs, std::uint32_t position) {
    const auto run = std::ranges::upper_bound(runs, position, {}, &Run::end);
    return run != runs.end() && run->begin <= position ? run->value : 0;
}

/// All that a layout is judged by. The profile must outlive it.
class Traffic {
public:
    Traffic(const Profile& profile, const TrafficChoice& choice);

    const Profile& profile() const { return profile_; }
    std::uint32_t rank_count() const { return profile_.run.rank_count; }
    /// Those of one team are together.
    std::span<const Exchange> exchanges() const { return exchanges_; }
    std::span<const Rank> ranks_of(const Exchange& exchange) const { return teams_[exchange.team].ranks; }
    /// Whether as many other ranks could make calls of their own meanwhile.
    bool runs_beside_others(const Exchange& exchange) const { return 2 * ranks_of(exchange).size() <= rank_count(); }

    /// The messages at a weight of 1. No sender comes twice.
    void for_each_sender(const Exchange& exchange, const VisitSenders& visit) const;

private:
    void add_patterns(const Selection& selection);
    void add_other_collectives(const Selection& selection);
    void add_point_to_point();
    void add_counted(Exchange exchange);
    void visit_rows(std::span<const RowId> rows, const VisitSenders& visit) const;

    const Profile& profile_;
    std::vector<Team> teams_;
    std::vector<Exchange> exchanges_;
    mutable std::vector<std::uint32_t> senders_;  // Kept so that a million small patterns allocate nothing.
    mutable std::vector<Run> runs_;
};

}  // namespace a2ascope::search
