#include "placement/search/graph.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <tuple>

#include "model/profile.hpp"

// It needs <cstdio> and <cstdint> before it.
#include <scotch.h>

namespace a2ascope::search {
namespace {

void check_scotch(int status) {
    if (status != 0) throw Error("Scotch could not partition the ranks");
}

/// One of Scotch's objects, for as long as it is in scope.
template <class T, int (*init)(T*), void (*exit)(T*)>
struct Scoped {
    Scoped() { check_scotch(init(&value)); }
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;
    ~Scoped() { exit(&value); }

    T value;
};

/// Held to exact sizes, Scotch cannot move a rank to improve a cut. How much slack is best depends on the graph.
constexpr std::array slacks{0.01, 0.03, 0.003};

/// Above this, Scotch only bisects. Its refining of all parts at once takes time for every link times the parts at its
/// end, which for scattered traffic is far more than all the annealing that follows.
constexpr std::size_t most_links_to_refine = 1U << 20;

/// Scotch merges along the heaviest links whatever its seed, so later seeds also change the weights a little.
double blur(Unit a, Unit b, std::size_t seed) {
    if (seed < slacks.size()) return 1;
    const std::uint64_t pair = std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
    return 0.8 + 0.4 * static_cast<double>(mix_well(pair, seed) % 1024) / 1024;
}

}  // namespace

Graph::Graph(const Workload& workload) {
    constexpr std::size_t band_links_per_unit = 128;
    const auto is_local = [&](const Part& part) { return !part.is_indifferent && part.factored.size() > 1; };
    std::size_t members = 1;
    for (const Part& part : workload.parts) members += is_local(part) ? part.factored.size() : 0;
    const std::size_t reach = std::clamp<std::size_t>(band_links_per_unit / 2 * workload.unit_count() / members, 2, 32);

    std::vector<double> bytes_to(workload.unit_count());
    std::vector<Unit> partners;
    const auto add = [&](Unit partner, double bytes) {
        if (bytes <= 0) return;
        if (bytes_to[partner] == 0) partners.push_back(partner);
        bytes_to[partner] += bytes;
    };
    for (Unit unit = 0; unit < workload.unit_count(); ++unit) {
        for (const Share& share : workload.shares[unit]) {
            for (const Link& link : workload.links_of(share)) add(link.unit, link.bytes);
            const Part& part = workload.parts[share.part];
            if (!is_local(part) || (share.send_factor <= 0 && share.receive_factor <= 0)) continue;
            const std::size_t size = part.factored.size();
            const auto own =
                static_cast<std::size_t>(std::ranges::lower_bound(part.factored, unit) - part.factored.begin());
            const std::size_t count = std::min(size - 1, 2 * reach);
            const double scale = static_cast<double>(size - 1) / static_cast<double>(count);
            for (std::size_t step = 1; step <= count; ++step) {
                const Unit partner = part.factored[(step <= reach ? own + step : own + size + reach - step) % size];
                const Share& other = *std::ranges::lower_bound(workload.shares[partner], share.part, {}, &Share::part);
                add(partner,
                    scale * (share.send_factor * other.receive_factor + share.receive_factor * other.send_factor));
            }
        }
        for (const Unit partner : partners) links_.push_back({partner, std::exchange(bytes_to[partner], 0)});
        partners.clear();
        starts_.push_back(links_.size());
    }
}

Assignment partition(const Graph& graph, std::span<const std::uint32_t> quotas,
                     std::span<const std::uint32_t> capacities, std::size_t seed) {
    std::vector<std::uint32_t> used_nodes;
    std::vector<SCOTCH_Num> node_weights;
    for (std::uint32_t node = 0; node < quotas.size(); ++node) {
        if (quotas[node] == 0) continue;
        used_nodes.push_back(node);
        node_weights.push_back(narrow<SCOTCH_Num>(quotas[node]));
    }
    if (used_nodes.size() == 1) return Assignment(graph.unit_count(), used_nodes.front());

    double bytes = 0;
    for (Unit unit = 0; unit < graph.unit_count(); ++unit) {
        for (const Link& link : graph.links_of(unit)) bytes += link.bytes;
    }
    constexpr double total_weight = 1 << 24;  // Scotch's sums may have 32 bits.
    std::vector<SCOTCH_Num> starts{0};
    std::vector<SCOTCH_Num> ends;
    std::vector<SCOTCH_Num> weights;
    for (Unit unit = 0; unit < graph.unit_count(); ++unit) {
        for (const Link& link : graph.links_of(unit)) {
            ends.push_back(static_cast<SCOTCH_Num>(link.unit));
            const double blurred = link.bytes * blur(unit, link.unit, seed);
            weights.push_back(1 + static_cast<SCOTCH_Num>(blurred / bytes * total_weight));
        }
        starts.push_back(narrow<SCOTCH_Num>(ends.size()));
    }

    // With one thread and random numbers of its own, the cut is the same each time.
    Scoped<SCOTCH_Context, SCOTCH_contextInit, SCOTCH_contextExit> context;
    check_scotch(SCOTCH_contextRandomClone(&context.value));
    SCOTCH_contextRandomSeed(&context.value, narrow<SCOTCH_Num>(seed + 1));
    check_scotch(SCOTCH_contextThreadSpawn(&context.value, 1, nullptr));
    Scoped<SCOTCH_Graph, SCOTCH_graphInit, SCOTCH_graphExit> source;
    Scoped<SCOTCH_Graph, SCOTCH_graphInit, SCOTCH_graphExit> bound;
    check_scotch(SCOTCH_graphBuild(&source.value, 0, narrow<SCOTCH_Num>(graph.unit_count()), starts.data(), nullptr,
                                   nullptr, nullptr, starts.back(), ends.data(), weights.data()));
    check_scotch(SCOTCH_contextBindGraph(&context.value, &source.value, &bound.value));

    const auto part_count = narrow<SCOTCH_Num>(used_nodes.size());
    Scoped<SCOTCH_Arch, SCOTCH_archInit, SCOTCH_archExit> target;
    const bool is_even = std::ranges::min(node_weights) == std::ranges::max(node_weights);
    check_scotch(is_even ? SCOTCH_archCmplt(&target.value, part_count)
                         : SCOTCH_archCmpltw(&target.value, part_count, node_weights.data()));
    const double slack = slacks[seed % slacks.size()];
    Scoped<SCOTCH_Strat, SCOTCH_stratInit, SCOTCH_stratExit> strategy;
    const SCOTCH_Num flags = SCOTCH_STRATBALANCE | (ends.size() > most_links_to_refine ? SCOTCH_STRATRECURSIVE : 0);
    check_scotch(SCOTCH_stratGraphMapBuild(&strategy.value, flags, part_count, slack));
    std::vector<SCOTCH_Num> parts(graph.unit_count());
    check_scotch(SCOTCH_graphMap(&bound.value, &target.value, &strategy.value, parts.data()));

    Assignment assignment;
    for (const SCOTCH_Num part : parts) assignment.push_back(used_nodes[static_cast<std::size_t>(part)]);
    relieve_overfull(graph, capacities, assignment);
    return assignment;
}

double partition_work(const Graph& graph, std::size_t node_count) {
    return (1000.0 * graph.unit_count() + 100.0 * static_cast<double>(graph.link_count())) *
           std::log2(static_cast<double>(node_count));
}

void relieve_overfull(const Graph& graph, std::span<const std::uint32_t> capacities, Assignment& assignment) {
    std::vector<std::vector<Unit>> units = units_by_node(assignment, capacities.size());
    const auto has_room = [&](std::uint32_t node) { return units[node].size() < capacities[node]; };
    std::vector<double> bytes_to(capacities.size());
    std::uint32_t first_with_room = 0;
    for (std::uint32_t node = 0; node < capacities.size(); ++node) {
        while (units[node].size() > capacities[node]) {
            while (!has_room(first_with_room)) ++first_with_room;
            std::tuple<double, Unit, std::uint32_t> cheapest{INFINITY, 0, 0};
            for (const Unit unit : units[node]) {
                for (const Link& link : graph.links_of(unit)) bytes_to[assignment[link.unit]] += link.bytes;
                std::uint32_t target = first_with_room;
                for (const Link& link : graph.links_of(unit)) {
                    const std::uint32_t other = assignment[link.unit];
                    if (has_room(other) && bytes_to[other] > bytes_to[target]) target = other;
                }
                cheapest = std::min(cheapest, {bytes_to[node] - bytes_to[target], unit, target});
                for (const Link& link : graph.links_of(unit)) bytes_to[assignment[link.unit]] = 0;
            }
            const auto [loss, unit, target] = cheapest;
            std::erase(units[node], unit);
            units[target].push_back(unit);
            assignment[unit] = target;
        }
    }
}

}  // namespace a2ascope::search
