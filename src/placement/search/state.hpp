#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/profile.hpp"
#include "placement/search/link_filter.hpp"
#include "placement/search/workload.hpp"

namespace a2ascope::search {

/// The largest of some loads, and a smooth stand-in which also falls when the next largest do.
struct Peak {
    double exact = 0;
    double smooth = 0;
};

struct Measures {
    Peak bottleneck;  ///< Of each step's off-node bytes, added up.
    Peak total;       ///< Of the nodes' total bytes.
    double off_node = 0;
};

/// `unit` goes to `node`, and `other`, unless it is `no_id`, goes from there to where `unit` was.
struct Move {
    Unit unit = 0;
    std::uint32_t node = 0;
    Unit other = no_id;
};

/// An assignment with its loads, which tells what a move would do in time that depends only on the two units.
class State {
public:
    /// The workload must outlive it.
    State(const Workload& workload, std::span<const std::uint32_t> capacities);

    void assign(const Assignment& assignment);

    const Workload& workload() const { return workload_; }
    const Assignment& assignment() const { return node_of_; }
    const Measures& measures() const { return measures_; }
    std::uint32_t node_count() const { return node_count_; }
    std::span<const Unit> units_on(std::uint32_t node) const { return units_on_[node]; }
    std::uint32_t free_slots(std::uint32_t node) const { return free_slots_[node]; }
    double step_bottleneck(std::uint32_t step) const { return steps_[step].largest; }
    std::uint32_t busiest_node(std::uint32_t step) const { return steps_[step].busiest; }

    bool fits(const Move& move) const;
    /// The measures after the move, which must fit.
    const Measures& try_move(const Move& move);
    /// Makes the move that was tried last.
    void commit();

    /// The steps of `Effort` taken since the last call.
    double take_work() { return static_cast<double>(std::exchange(work_, 0)); }

private:
    struct TwoWay {
        double out = 0;
        double in = 0;

        double larger() const { return std::max(out, in); }
        double powers() const;
    };
    struct Step {
        double largest = 0;
        double norm = 0;
        double powers = 0;       // The sum under the norm's root.
        double most_powers = 0;  // Since it was last added up afresh, which bounds its rounding error.
        std::uint32_t busiest = 0;
    };
    /// What the tried move makes of a step.
    struct Change {
        std::uint32_t index = 0;
        TwoWay source;
        TwoWay target;
        Step step;
    };
    /// Bytes between a unit and the others on the node that it leaves, and on the one that it joins.
    struct Ties {
        double left = 0;
        double joined = 0;
    };

    TwoWay* loads_of(std::uint32_t step) { return &loads_[std::size_t{step} * node_count_]; }
    /// For each unit, its bytes with those on `node`, in a part that has a table of them.
    double* link_sums(std::uint32_t part, std::uint32_t node) {
        return &link_sums_[(std::size_t{first_link_row_[part]} + node) * node_of_.size()];
    }
    Ties ties_of(Unit unit, const Share& share, std::uint32_t from, std::uint32_t to, Unit other,
                 const Share* other_share);
    void try_step(Change& change, Peak& peak);
    void recount(std::uint32_t index);
    void enter(Unit unit, std::uint32_t node);
    void leave(Unit unit);
    void count_factors(Unit unit, std::uint32_t node, double sign);
    void move_unit(Unit unit, std::uint32_t to);

    const Workload& workload_;
    std::span<const std::uint32_t> capacities_;
    std::uint32_t node_count_;
    std::uint32_t total_step_;  // The nodes' totals are kept like one more step.

    Assignment node_of_;
    std::vector<std::vector<Unit>> units_on_;
    std::vector<std::uint32_t> index_on_node_;
    std::vector<std::uint32_t> free_slots_;

    std::vector<Step> steps_;
    std::vector<TwoWay> loads_;  // By step, then node.
    std::vector<std::uint32_t> step_of_part_;
    std::vector<std::uint32_t> factor_row_;      // By part, or `no_id`.
    std::vector<TwoWay> factor_sums_;            // By row, then node.
    std::vector<std::uint32_t> first_link_row_;  // By part, or `no_id` if its links are read for every move.
    std::vector<double> link_sums_;              // By row, which is one for each node, then unit.
    LinkFilter link_filter_;
    std::uint64_t table_work_ = 0;
    Measures measures_;

    Move tried_;
    std::uint32_t source_ = 0;
    Measures tried_measures_;
    std::vector<Change> changes_;
    std::size_t change_count_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace a2ascope::search
