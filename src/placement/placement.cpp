#include "placement/placement.hpp"

#include <algorithm>
#include <array>

#include "placement/launch/nodes.hpp"
#include "placement/search/judge.hpp"
#include "placement/search/node_search.hpp"
#include "placement/search/reduce.hpp"
#include "placement/search/row_sums.hpp"
#include "placement/search/score.hpp"
#include "placement/search/sockets.hpp"

namespace a2ascope {
namespace search {
namespace {

/// A few ranks have few layouts, though each takes longer to score the more kinds of calls there are. Many ranks
/// do not fit the cache, so that every step is slower.
double default_steps(const Profile& profile) {
    const double ranks = profile.run.rank_count;
    const auto kinds = static_cast<double>(std::clamp<std::size_t>(profile.kinds.size(), 1, 64));
    return std::min({4e3 * ranks * ranks * ranks * kinds, 2e8 + 8e5 * ranks, 2e9 + 3e5 * ranks, 1e10});
}

void check_fits(const Profile& profile, const std::vector<Node>& nodes, const Layout& layout) {
    const std::size_t rank_count = profile.run.rank_count;
    if (layout.node_of_rank.size() != rank_count || layout.slot_of_rank.size() != rank_count ||
        std::ranges::any_of(layout.node_of_rank, [&](std::uint32_t node) { return node >= nodes.size(); })) {
        throw Error("the layout does not give every rank a node");
    }
}

/// The nodes that the search considers: those in use, and as many of the largest others as there are ranks.
struct Shortlist {
    Shortlist(const std::vector<Node>& all, const Layout& layout) {
        const auto rank_count = static_cast<std::uint32_t>(layout.node_of_rank.size());
        std::vector<std::uint32_t> ranks_on(all.size());
        for (const std::uint32_t node : layout.node_of_rank) ++ranks_on[node];
        std::vector<std::uint32_t> unused;
        for (std::uint32_t node = 0; node < all.size(); ++node) {
            if (ranks_on[node] > slots_of(all[node])) throw Error("the layout overfills " + all[node].name);
            if (slots_of(all[node]) > 0) (ranks_on[node] > 0 ? nodes : unused).push_back(node);
        }
        std::ranges::stable_sort(unused, std::greater{}, [&](std::uint32_t node) { return slots_of(all[node]); });
        unused.resize(std::min<std::size_t>(unused.size(), rank_count));
        nodes.insert(nodes.end(), unused.begin(), unused.end());

        std::vector<std::uint32_t> index_of(all.size());
        for (const std::uint32_t node : nodes) {
            index_of[node] = static_cast<std::uint32_t>(capacities.size());
            capacities.push_back(std::min(slots_of(all[node]), rank_count));
        }
        for (const std::uint32_t node : layout.node_of_rank) start.push_back(index_of[node]);
    }

    std::vector<std::uint32_t> nodes;       ///< Indices among all nodes.
    std::vector<std::uint32_t> capacities;  ///< By index in `nodes`.
    Assignment start;                       ///< Indices in `nodes`.
};

class Placer {
public:
    Placer(const Profile& profile, const TrafficChoice& choice, const std::vector<Node>& nodes, const Layout& start,
           const PlacementOptions& options)
        : effort_(options, options.effort * default_steps(profile)),
          traffic_(profile, choice),
          nodes_(nodes),
          start_(start),
          objective_(options.objective),
          shortlist_(nodes, start) {}

    Layout place() {
        const bool nodes_matter = shortlist_.nodes.size() > 1 && std::ranges::max(shortlist_.capacities) > 1;
        const bool sockets_matter =
            std::ranges::any_of(nodes_, [](const Node& node) { return node.socket_slots.size() > 1; });
        if (traffic_.exchanges().empty() || (!nodes_matter && !sockets_matter)) return start_;

        const auto before_scoring = effort_.elapsed();
        const Scores at_start = score(traffic_, nodes_, {&start_, 1});
        // The results are scored too, several at once.
        effort_.reserve((effort_.elapsed() - before_scoring) * (sockets_matter ? 5 : 3));
        if (effort_.spent() >= 1) return start_;
        Reduction reduction(traffic_, at_start.rank_volumes, shortlist_.nodes.size());

        constexpr double socket_portion = 0.08;
        const double nodes_end = sockets_matter ? 1 - socket_portion : 1;
        Layout layout = nodes_matter ? choose_nodes(reduction, at_start.costs.front(), nodes_end) : start_;
        if (!sockets_matter) return layout;

        const double end = std::min(1.0, effort_.spent() + socket_portion);
        const std::array both{layout, arrange_sockets(reduction.workload(), nodes_, layout, effort_, end)};
        if (both[0].slot_of_rank == both[1].slot_of_rank) return layout;
        const std::vector<LayoutCost> costs = score(traffic_, nodes_, both).costs;
        return both[costs[1].cross_socket_bytes < costs[0].cross_socket_bytes ? 1 : 0];
    }

private:
    Layout choose_nodes(Reduction& reduction, const LayoutCost& start_cost, double end) {
        const Goal goal = objective_ == Objective::balance ? Goal{&Measures::total, &Measures::bottleneck} : Goal{};
        std::vector<Layout> layouts;
        const auto search_until = [&](double until) {
            for (Assignment& found :
                 search_nodes(reduction.workload(), shortlist_.capacities, shortlist_.start, goal, effort_, until)) {
                for (std::uint32_t& node : found) node = shortlist_.nodes[node];
                layouts.push_back(take_slots(nodes_, start_, found));
            }
        };
        const bool joins = objective_ != Objective::balance && reduction.has_side_by_side_steps();
        if (!joins || objective_ == Objective::bottleneck) search_until(effort_.after(joins ? 0.5 : 1, end));
        if (joins) {
            reduction.join_side_by_side();
            search_until(end);
        }
        if (layouts.empty()) return start_;

        std::vector<LayoutCost> costs = score(traffic_, nodes_, layouts).costs;
        costs.insert(costs.begin(), start_cost);
        const std::size_t best = choose_best(costs, objective_);
        return best == 0 ? start_ : layouts[best - 1];
    }

    Effort effort_;
    Traffic traffic_;
    const std::vector<Node>& nodes_;
    const Layout& start_;
    Objective objective_;
    Shortlist shortlist_;
};

}  // namespace
}  // namespace search

WorldMatrix placed_traffic(const Profile& profile, const TrafficChoice& traffic) {
    const search::Traffic all(profile, traffic);
    std::vector<Pattern> patterns;
    for (const search::Exchange& exchange : all.exchanges()) {
        if (exchange.route != search::Route::pattern) continue;
        patterns.emplace_back().matrix = exchange.matrix;
        patterns.back().usage.calls = exchange.weight;
    }
    search::RowSums sums(sum_of_patterns(profile, patterns).rows);
    for (const search::Exchange& exchange : all.exchanges()) {
        if (exchange.route == search::Route::pattern) continue;
        const std::span<const Rank> ranks = all.ranks_of(exchange);
        const auto add = [&](Rank sender, const Run& run) {
            const std::uint64_t bytes = run.value * exchange.weight;
            if (ranks.size() == all.rank_count()) return sums.add(sender, {run.begin, run.end, bytes});
            for (const Rank receiver : ranks.subspan(run.begin, run.length())) {
                sums.add(sender, {receiver, receiver + 1, bytes});
            }
        };
        all.for_each_sender(exchange, [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
            for (const std::uint32_t sender : senders) {
                for (const Run& run : runs) add(ranks[sender], run);
            }
        });
    }
    return {std::move(sums).finish()};
}

LayoutCost cost_of(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& layout) {
    search::check_fits(profile, nodes, layout);
    return search::score(search::Traffic(profile, traffic), nodes, {&layout, 1}).costs.front();
}

Layout place_ranks(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& start, const PlacementOptions& options) {
    search::check_fits(profile, nodes, start);
    Layout layout = search::Placer(profile, traffic, nodes, start, options).place();
    if (options.on_progress) options.on_progress(1);
    return layout;
}

}  // namespace a2ascope
