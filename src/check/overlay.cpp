#include "check/overlay.hpp"

namespace a2ascope::check {
namespace {

/// Adds the edges of `ranks[index]` in a heap whose first `tops` entries have no parent.
void join_heap(std::span<const Rank> ranks, std::size_t index, std::size_t tops, Overlay::Place& place) {
    if (index >= tops) {
        place.parent = ranks[(index - tops) / Overlay::fan_in];
        place.is_top = false;
    } else if (tops == 2 && ranks.size() > 1) {
        place.parent = ranks[1 - index];
    }
    const std::size_t first = tops + index * Overlay::fan_in;
    for (std::size_t child = first; child < std::min(first + Overlay::fan_in, ranks.size()); ++child) {
        place.children.push_back(ranks[child]);
    }
}

}  // namespace

Overlay::Overlay(std::span<const Rank> members, std::span<const std::uint32_t> node_of)
    : node_of_(node_of), by_node_(members.begin(), members.end()) {
    std::ranges::sort(by_node_, {}, [&](Rank rank) { return std::pair(node_of[rank], rank); });
    for (const Rank rank : by_node_) {
        if (leaders_.empty() || node_of[leaders_.back()] != node_of[rank]) leaders_.push_back(rank);
    }
}

Overlay::Place Overlay::place_of(Rank rank) const {
    const auto node = [&](Rank member) { return node_of_[member]; };
    const auto first = std::ranges::lower_bound(by_node_, node(rank), {}, node);
    const auto end = std::ranges::upper_bound(by_node_, node(rank), {}, node);
    const auto index = static_cast<std::size_t>(std::lower_bound(first, end, rank) - first);
    Place place;
    join_heap({first, end}, index, leaders_.size() == 1 ? 2 : 1, place);
    if (index == 0 && leaders_.size() > 1) {
        const auto leader = std::ranges::lower_bound(leaders_, node(rank), {}, node);
        join_heap(leaders_, static_cast<std::size_t>(leader - leaders_.begin()), 2, place);
    }
    return place;
}

}  // namespace a2ascope::check
