#include "placement/search/simple_layouts.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

#include "model/profile.hpp"

namespace a2ascope::search {
namespace {

std::vector<std::uint32_t> first_numbers(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Fills one node after the other.
Assignment fill_in_order(std::span<const Unit> order, const Quotas& quotas) {
    Assignment assignment(order.size());
    auto unit = order.begin();
    for (std::uint32_t node = 0; node < quotas.size(); ++node) {
        for (std::uint32_t slot = 0; slot < quotas[node]; ++slot) assignment[*unit++] = node;
    }
    return assignment;
}

/// Gives each unit in turn to the node with room that has the least `weight` so far.
template <class Weight>
Assignment deal(std::span<const Unit> order, Quotas room, Weight weight) {
    using Load = std::pair<double, std::uint32_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
    for (std::uint32_t node = 0; node < room.size(); ++node) {
        if (room[node] > 0) lightest.emplace(0, node);
    }
    Assignment assignment(order.size());
    for (const Unit unit : order) {
        const auto [load, node] = lightest.top();
        lightest.pop();
        assignment[unit] = node;
        if (--room[node] > 0) lightest.emplace(load + weight(unit), node);
    }
    return assignment;
}

/// Fills each node with the units that are most tied to those on it, which keeps a communicator whole where a cut
/// through the middle would not.
Assignment grow_nodes(const Graph& graph, const Quotas& quotas) {
    Assignment assignment(graph.unit_count(), no_id);
    std::vector<double> ties(graph.unit_count());
    std::vector<Unit> frontier;
    Unit lowest_free = 0;
    for (std::uint32_t node = 0; node < quotas.size(); ++node) {
        for (std::uint32_t slot = 0; slot < quotas[node]; ++slot) {
            while (assignment[lowest_free] != no_id) ++lowest_free;
            Unit unit = lowest_free;
            if (!frontier.empty()) {
                const auto closest = std::ranges::max_element(frontier, {}, [&](Unit other) { return ties[other]; });
                unit = *closest;
                frontier.erase(closest);
            }
            if (slot == 0) {  // The node before only chooses where this one begins.
                for (const Unit other : std::exchange(frontier, {})) ties[other] = 0;
            }
            assignment[unit] = node;
            for (const Link& link : graph.links_of(unit)) {
                if (assignment[link.unit] != no_id) continue;
                if (ties[link.unit] == 0) frontier.push_back(link.unit);
                ties[link.unit] += link.bytes;
            }
        }
    }
    return assignment;
}

/// The lengths of the grid that the ranks seem to count through, the fastest axis first: its strides are the distances
/// between ranks that carry the most bytes.
std::vector<std::uint32_t> guess_grid(const Graph& graph) {
    constexpr std::size_t most_axes = 4;
    const std::uint32_t size = graph.unit_count();
    std::vector<double> bytes_at(size);
    for (Unit unit = 0; unit < size; ++unit) {
        for (const Link& link : graph.links_of(unit)) bytes_at[link.unit > unit ? link.unit - unit : 0] += link.bytes;
    }
    std::vector<std::uint32_t> distances;
    for (std::uint32_t distance = 2; distance < size; ++distance) {
        if (size % distance == 0 && bytes_at[distance] > 0) distances.push_back(distance);
    }
    std::ranges::stable_sort(distances, std::greater{}, [&](std::uint32_t distance) { return bytes_at[distance]; });
    std::vector<std::uint32_t> strides{1, size};
    for (const std::uint32_t distance : distances) {
        const auto nests = [&](std::uint32_t stride) { return stride % distance == 0 || distance % stride == 0; };
        if (strides.size() <= most_axes && std::ranges::all_of(strides, nests)) strides.push_back(distance);
    }
    std::ranges::sort(strides);
    std::vector<std::uint32_t> lengths;
    for (std::size_t axis = 1; axis < strides.size(); ++axis) lengths.push_back(strides[axis] / strides[axis - 1]);
    return lengths;
}

using Tile = std::vector<std::uint32_t>;

/// Every box of `volume` ranks that is no longer than the grid, the most compact first.
std::vector<Tile> tiles_of(std::span<const std::uint32_t> grid, std::uint32_t volume) {
    if (grid.empty()) return std::vector<Tile>(volume == 1 ? 1 : 0);
    std::vector<Tile> tiles;
    for (std::uint32_t side = 1; side <= std::min(volume, grid.back()); ++side) {
        if (volume % side != 0) continue;
        for (Tile& tile : tiles_of(grid.first(grid.size() - 1), volume / side)) {
            tile.push_back(side);
            tiles.push_back(std::move(tile));
        }
    }
    std::ranges::stable_sort(tiles, {}, [](const Tile& tile) { return std::reduce(tile.begin(), tile.end()); });
    return tiles;
}

std::vector<Unit> order_by_tile(std::uint32_t size, std::span<const std::uint32_t> grid, const Tile& tile) {
    std::vector<std::uint32_t> corners(size);
    for (Unit unit = 0; unit < size; ++unit) {
        std::uint32_t stride = 1;
        for (std::size_t axis = 0; axis < grid.size(); stride *= grid[axis++]) {
            corners[unit] += unit / stride % grid[axis] / tile[axis] * stride;
        }
    }
    std::vector<Unit> order = first_numbers(size);
    std::ranges::stable_sort(order, {}, [&](Unit unit) { return corners[unit]; });
    return order;
}

}  // namespace

std::vector<Quotas> choose_quotas(std::span<const std::uint32_t> capacities, std::uint32_t rank_count) {
    std::vector<std::uint32_t> largest_first = first_numbers(capacities.size());
    std::ranges::stable_sort(largest_first, std::greater{}, [&](std::uint32_t node) { return capacities[node]; });
    Quotas packed(capacities.size());
    std::uint32_t left = rank_count;
    for (const std::uint32_t node : largest_first) left -= packed[node] = std::min(left, capacities[node]);

    Quotas spread(capacities.size());
    const Quotas room(capacities.begin(), capacities.end());
    for (const std::uint32_t node : deal(first_numbers(rank_count), room, [](Unit) { return 1; })) ++spread[node];
    if (packed == spread) return {packed};
    return {packed, spread};
}

void offer_simple_layouts(const Workload& workload, const Graph& graph, const Quotas& quotas,
                          const std::function<bool(const Assignment&)>& offer) {
    const std::vector<Unit> by_rank = first_numbers(workload.unit_count());
    const auto volume_of = [&](Unit unit) { return workload.volumes[unit]; };
    std::vector<Unit> heaviest_first = by_rank;
    std::ranges::stable_sort(heaviest_first, std::greater{}, volume_of);
    if (!offer(fill_in_order(by_rank, quotas)) || !offer(deal(heaviest_first, quotas, volume_of)) ||
        !offer(grow_nodes(graph, quotas)) || !offer(deal(by_rank, quotas, [](Unit) { return 1; }))) {
        return;
    }
    const std::vector<std::uint32_t> grid = guess_grid(graph);
    if (grid.size() < 2) return;
    for (const Tile& tile : tiles_of(grid, std::ranges::max(quotas))) {
        if (!offer(fill_in_order(order_by_tile(workload.unit_count(), grid, tile), quotas))) return;
    }
}

}  // namespace a2ascope::search
