#include "placement/search/node_search.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "placement/search/anneal.hpp"
#include "placement/search/clusters.hpp"
#include "placement/search/graph.hpp"
#include "placement/search/settle.hpp"
#include "placement/search/simple_layouts.hpp"

namespace a2ascope::search {
namespace {

// The share of the effort that is left which each phase takes.
constexpr double starts_portion = 0.2;
constexpr double trials_portion = 0.3;
constexpr double pursuit_portion = 0.8;
constexpr double ties_portion = 0.85;
constexpr double ties_portion_at_zero = 0.2;  // If nothing is left of the first measure.
constexpr double settling_portion = 0.6;
constexpr double portion_without_gain = 0.15;  // For all phases after trials that found nothing.

constexpr std::size_t most_partitions = 18;
constexpr double weight_of_smooth_peak = 4;

class NodeSearch {
public:
    NodeSearch(const Workload& workload, std::span<const std::uint32_t> capacities, const Assignment& start, Goal goal,
               Effort& effort)
        : workload_(workload), capacities_(capacities), goal_(goal), effort_(effort), state_(workload, capacities) {
        goal_.rounding = rounding_of(workload);
        best_ = start_ = measure(start);
    }

    std::vector<Assignment> run(double end) {
        if (is_indifferent()) return {};
        const std::vector<Found> starts = gather_starts(effort_.after(starts_portion, end));
        const Found first_guess = best_;
        const Trial trial = try_courses(starts, effort_.after(trials_portion, end));
        const bool has_gained = first_of(best_) < first_of(start_) * (1 - tolerance);
        if (!has_gained && !effort_.has_budget()) end = effort_.after(portion_without_gain, end);
        if (first_of(best_) > goal_.rounding) pursue(trial, effort_.after(pursuit_portion, end));
        const Found lowest = best_;
        goal_.enough = std::min(first_of(start_), first_of(best_) * (1 + tolerance));
        break_ties(effort_.after(first_of(best_) > goal_.rounding ? ties_portion : ties_portion_at_zero, end));

        std::vector<Assignment> results;
        for (const Found* found : {&std::as_const(best_), &lowest, &first_guess}) {
            if (!goal_.prefers(found->measures, start_.measures)) continue;
            Assignment settled = settle(state_, goal_, capacities_, start_.assignment, found->assignment, effort_,
                                        effort_.after(settling_portion, end));
            if (std::ranges::count(results, settled) == 0) results.push_back(std::move(settled));
        }
        return results;
    }

private:
    /// A run, and what came of it.
    struct Trial {
        const Found* from = nullptr;
        Course course;
        double outcome = INFINITY;
    };

    double first_of(const Found& found) const { return (found.measures.*goal_.first).exact; }
    /// The smooth peak tells how much a longer search would still find.
    double promise(const Measures& measures) const {
        return (measures.*goal_.first).exact + weight_of_smooth_peak * (measures.*goal_.first).smooth;
    }

    Found measure(const Assignment& assignment) {
        state_.assign(assignment);
        effort_.spend(state_.take_work());
        return {assignment, state_.measures()};
    }

    void offer(const Found& found) {
        if (goal_.prefers(found.measures, best_.measures)) best_ = found;
    }

    Found descend(const Assignment& from, const Course& course, double end) {
        if (effort_.spent() >= end) return best_;
        state_.assign(from);
        Found found = anneal(state_, goal_, course, effort_, end, random_);
        offer(found);
        return found;
    }

    /// Moves clusters of ranks, which one rank at a time could only follow through much worse layouts.
    void descend_in_clusters(const Course& course, double end) {
        std::optional<Workload> coarse;
        Assignment cluster_of_rank(workload_.unit_count());
        std::iota(cluster_of_rank.begin(), cluster_of_rank.end(), 0);
        for (Assignment assignment = best_.assignment; effort_.spent() < end;) {
            const Workload& finer = coarse ? *coarse : workload_;
            const double work = 20 * static_cast<double>(finer.links.size()) + 1000.0 * finer.unit_count();
            if (!effort_.allows(2 * work, end)) return;
            effort_.spend(work);
            const std::vector<std::vector<Unit>> groups = pair_partners(finer, assignment, random_);
            if (groups.size() == finer.unit_count()) return;
            Assignment group_of_unit(finer.unit_count());
            Assignment of_groups;
            for (Unit group = 0; group < groups.size(); ++group) {
                for (const Unit unit : groups[group]) group_of_unit[unit] = group;
                of_groups.push_back(assignment[groups[group].front()]);
            }
            for (Unit& cluster : cluster_of_rank) cluster = group_of_unit[cluster];
            coarse = regroup(finer, groups);

            State state(*coarse, capacities_);
            state.assign(of_groups);
            const Found found = anneal(state, goal_, course, effort_, effort_.after(0.25, end), random_);
            assignment = found.assignment;
            Assignment of_ranks;
            for (const Unit cluster : cluster_of_rank) of_ranks.push_back(assignment[cluster]);
            offer({std::move(of_ranks), found.measures});
        }
    }

    /// With no slot to spare, nothing changes what uniform calls of all ranks cost. Needs the state at the start.
    bool is_indifferent() const {
        if (std::reduce(capacities_.begin(), capacities_.end(), std::uint64_t{0}) > workload_.unit_count())
            return false;
        double fixed = 0;
        for (const Part& part : workload_.parts) fixed += part.is_indifferent ? state_.step_bottleneck(part.step) : 0;
        const auto [least, most] = std::ranges::minmax(workload_.volumes);
        return start_.measures.bottleneck.exact <= fixed * (1 + tolerance) && most <= least * (1 + tolerance);
    }

    /// The most promising of the start and the simple layouts, and of Scotch's partitions.
    std::vector<Found> gather_starts(double end) {
        std::vector<Found> simple{start_};
        std::vector<Found> partitions;
        const auto add = [&](std::vector<Found>& kept, const Assignment& assignment) {
            Found found = measure(assignment);
            offer(found);
            const auto is_same = [&](const Found& other) {
                return std::abs(promise(other.measures) - promise(found.measures)) <= goal_.rounding;
            };
            if (std::ranges::none_of(kept, is_same)) kept.push_back(std::move(found));
            std::ranges::stable_sort(kept, {}, [&](const Found& other) { return promise(other.measures); });
            if (kept.size() > 2) kept.pop_back();
        };
        if (effort_.spent() >= end) return simple;

        const Graph graph(workload_);
        const std::vector<Quotas> choices = choose_quotas(capacities_, workload_.unit_count());
        for (const Quotas& quotas : choices) {
            const double simple_end = effort_.after(0.4 / static_cast<double>(choices.size()), end);
            int offered = 0;
            offer_simple_layouts(workload_, graph, quotas, [&](const Assignment& assignment) {
                add(simple, assignment);
                return effort_.spent() < (++offered < 4 ? end : simple_end);
            });
        }
        const double work = partition_work(graph, capacities_.size());
        for (std::size_t seed = 0; seed < most_partitions && graph.link_count() > 0; ++seed) {
            // The first of each kind is made whatever the default count of steps says.
            if ((seed >= choices.size() || effort_.is_hurried()) && !effort_.allows(work, end)) break;
            add(partitions, partition(graph, choices[seed % choices.size()], capacities_, seed));
            effort_.spend(std::min(work, effort_.steps_until(end)));
        }
        simple.insert(simple.end(), partitions.begin(), partitions.end());
        std::ranges::stable_sort(simple, {}, [&](const Found& other) { return promise(other.measures); });
        return simple;
    }

    /// Short runs show which start and which heat suit this traffic.
    Trial try_courses(const std::vector<Found>& starts, double end) {
        constexpr std::array other_heats{0.003, 0.1, 0.3, 1.0};
        std::vector<Trial> trials;
        trials.reserve(starts.size() + other_heats.size());
        for (const Found& start : starts) trials.push_back({&start, {.heat = 0.03}});
        for (const double heat : other_heats) trials.push_back({&starts.front(), {.heat = heat}});
        for (std::size_t index = 0; index < trials.size() && first_of(best_) > goal_.rounding; ++index) {
            Trial& trial = trials[index];
            const double portion = 1 / static_cast<double>(trials.size() - index);
            const Found found = descend(trial.from->assignment, trial.course, effort_.after(portion, end));
            trial.outcome = first_of(found) + weight_of_smooth_peak * (state_.measures().*goal_.first).smooth;
        }
        return *std::ranges::min_element(trials, {}, &Trial::outcome);
    }

    /// Long runs of the best trial's kind, and then one from the best of all.
    void pursue(const Trial& trial, double end) {
        Course course = trial.course;
        descend(trial.from->assignment, course, effort_.after(0.5, end));
        descend_in_clusters(course, effort_.after(0.2, end));
        course.heat *= 2;
        descend(Assignment(best_.assignment), course, effort_.after(0.7, end));
        course.heat /= 8;
        descend(Assignment(best_.assignment), course, end);
    }

    void break_ties(double end) {
        const double first_limit = std::max(goal_.enough, first_of(best_)) + goal_.rounding;
        descend(Assignment(best_.assignment), {.first = 1, .second = 1, .heat = 0.3}, effort_.after(0.2, end));
        descend_in_clusters({.first = 0, .second = 1, .heat = 0.1, .first_limit = first_limit},
                            effort_.after(0.4, end));
        descend(Assignment(best_.assignment), {.first = 0, .second = 1, .heat = 0.1, .first_limit = first_limit},
                effort_.after(0.5, end));
        const double second_limit = (best_.measures.*goal_.second).exact + goal_.rounding;
        descend(Assignment(best_.assignment),
                {.first = 0, .off_node = 1, .heat = 0.1, .first_limit = first_limit, .second_limit = second_limit},
                end);
    }

    const Workload& workload_;
    std::span<const std::uint32_t> capacities_;
    Goal goal_;
    Effort& effort_;
    State state_;
    Random random_;
    Found start_;
    Found best_;
};

}  // namespace

std::vector<Assignment> search_nodes(const Workload& workload, std::span<const std::uint32_t> capacities,
                                     const Assignment& start, Goal goal, Effort& effort, double end) {
    return NodeSearch(workload, capacities, start, goal, effort).run(end);
}

}  // namespace a2ascope::search
