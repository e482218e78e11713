#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "check/record.hpp"
#include "model/profile.hpp"

namespace a2ascope::check {

/// The tree along which a communicator's ranks add up their records: one in each node, under one of the nodes' first
/// ranks. It has two tops, which swap their sums, so that two ranks need one step and not two.
class Overlay {
public:
    static constexpr std::uint32_t fan_in = 8;

    /// One rank's edges.
    struct Place {
        Rank parent = no_id;  ///< For a top, the other top; `no_id` for a rank that is alone.
        bool is_top = true;
        std::vector<Rank> children;
    };

    /// `node_of` gives each world rank a number that only the ranks of its node have.
    Overlay(std::span<const Rank> members, std::span<const std::uint32_t> node_of);

    Place place_of(Rank rank) const;

private:
    std::span<const std::uint32_t> node_of_;
    std::vector<Rank> by_node_;
    std::vector<Rank> leaders_;
};

/// One rank's part in adding up one record from each. `send(rank, record)` must not wait.
class Tally {
public:
    template <class Send>
    void start(const Overlay::Place& place, const Record& own, Send&& send) {
        place_ = &place;
        sum_ = own;
        missing_children_ = (1U << place.children.size()) - 1;
        has_heard_from_above_ = place.parent == no_id;
        above_ = {};
        if (missing_children_ == 0) send_up(send);
    }

    template <class Send>
    void receive(Rank from, const Record& record, Send&& send) {
        if (from == place_->parent) {
            above_ = record;
            has_heard_from_above_ = true;
            if (missing_children_ == 0) send_down(send);
            return;
        }
        missing_children_ &= ~(1U << (std::ranges::find(place_->children, from) - place_->children.begin()));
        sum_.add(record);
        if (missing_children_ == 0) send_up(send);
    }

    bool is_done() const { return missing_children_ == 0 && has_heard_from_above_; }
    /// When it is done, all ranks' records together.
    const Record& total() const { return sum_; }
    /// Until then, a rank whose record is missing.
    Rank awaited() const {
        if (missing_children_ == 0) return place_->parent;
        return place_->children[static_cast<std::size_t>(std::countr_zero(missing_children_))];
    }

private:
    template <class Send>
    void send_up(Send& send) {
        if (place_->parent != no_id) send(place_->parent, sum_);
        if (has_heard_from_above_) send_down(send);
    }
    template <class Send>
    void send_down(Send& send) {
        place_->is_top ? sum_.add(above_) : void(sum_ = above_);
        for (const Rank child : place_->children) send(child, sum_);
    }

    const Overlay::Place* place_ = nullptr;
    Record sum_;
    Record above_;
    std::uint32_t missing_children_ = 0;
    bool has_heard_from_above_ = false;
};

}  // namespace a2ascope::check
