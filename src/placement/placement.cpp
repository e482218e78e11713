#include "placement/placement.hpp"

#include <algorithm>

#include "placement/launch/nodes.hpp"
#include "placement/search/judge.hpp"
#include "placement/search/node_search.hpp"
#include "placement/search/reduce.hpp"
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

    Placed place() {
        const bool nodes_matter = shortlist_.nodes.size() > 1 && std::ranges::max(shortlist_.capacities) > 1;
        const bool sockets_matter =
            std::ranges::any_of(nodes_, [](const Node& node) { return node.socket_slots.size() > 1; });
        const auto before_scoring = effort_.elapsed();
        const Scores at_start = score(traffic_, nodes_, {&start_, 1});
        Placed placed{at_start.costs.front(), start_, at_start.costs.front()};
        if (traffic_.exchanges().empty() || (!nodes_matter && !sockets_matter)) return placed;

        // The results are scored too, several at once.
        effort_.reserve((effort_.elapsed() - before_scoring) * (sockets_matter ? 3 : 2));
        if (effort_.spent() >= 1) return placed;
        Reduction reduction(traffic_, at_start.rank_volumes, shortlist_.nodes.size());
        if (nodes_matter) choose_nodes(reduction, sockets_matter ? 1 - socket_portion : 1, placed);
        if (sockets_matter) choose_sockets(reduction.workload(), placed);
        return placed;
    }

private:
    static constexpr double socket_portion = 0.08;  // Of the effort.

    void choose_sockets(const Workload& workload, Placed& placed) {
        const double end = std::min(1.0, effort_.spent() + socket_portion);
        Layout layout = arrange_sockets(workload, nodes_, placed.layout, effort_, end);
        if (layout.slot_of_rank == placed.layout.slot_of_rank) return;
        LayoutCost cost = score(traffic_, nodes_, {&layout, 1}).costs.front();
        if (cost.cross_socket_bytes >= placed.cost.cross_socket_bytes) return;
        placed.layout = std::move(layout);
        placed.cost = std::move(cost);
    }

    void choose_nodes(Reduction& reduction, double end, Placed& placed) {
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
        if (layouts.empty()) return;

        std::vector<LayoutCost> costs = score(traffic_, nodes_, layouts).costs;
        costs.insert(costs.begin(), placed.start_cost);
        const std::size_t best = choose_best(costs, objective_);
        if (best == 0) return;
        placed.layout = std::move(layouts[best - 1]);
        placed.cost = std::move(costs[best]);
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

LayoutCost cost_of(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& layout) {
    search::check_fits(profile, nodes, layout);
    return search::score(search::Traffic(profile, traffic), nodes, {&layout, 1}).costs.front();
}

Placed place_ranks(const Profile& profile, const TrafficChoice& traffic, const std::vector<Node>& nodes,
                   const Layout& start, const PlacementOptions& options) {
    search::check_fits(profile, nodes, start);
    Placed placed = search::Placer(profile, traffic, nodes, start, options).place();
    options.on_progress(1);
    return placed;
}

}  // namespace a2ascope
