#include "analysis/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/for_both.hpp"
#include "analysis/off_node.hpp"

namespace a2ascope {
namespace {

constexpr double standard_errors = 3;
/// Runs also differ as a whole, by clock speed and by what else uses the network, which no scatter of calls shows.
constexpr double least_relative_change = 0.05;

/// Calls of one run, added up.
struct Tally {
    Usage usage;
    TimeNoise noise;
    std::uint64_t rank_calls = 0;
    std::uint64_t off_node_bytes = 0;
    Known lacking;  // For some call.
    bool has_patterns = false;
    bool lacks_hosts = false;
};

/// The costs of one run's operations, sites and patterns, by their numbers.
class RunCosts {
public:
    RunCosts(const Summary& summary, const BlockSource& blocks)
        : summary_(summary),
          noise_(noise_by_kind(summary.selection, blocks)),
          off_node_(off_node_bytes_by_matrix(summary)),
          operations_(Operation::count),
          sites_(summary.sites.size()),
          first_kind_(summary.patterns.size(), no_id),
          next_kind_(summary.profile.kinds.size()) {
        std::vector<KindId> first_of_matrix(summary.profile.matrix_count(), no_id);
        for (const CallSite& site : summary.sites) {
            for (const KindId kind : site.kinds) {
                for (Tally* tally : {&total_, &operations_[site.operation.index()], &sites_[site.number - 1]}) {
                    add(kind, *tally);
                }
                const MatrixId id = summary.profile.kinds[kind].pattern;
                if (id != no_id) next_kind_[kind] = std::exchange(first_of_matrix[id], kind);
            }
        }
        for (const Pattern& pattern : summary.patterns)
            first_kind_[pattern.number - 1] = first_of_matrix[pattern.matrix];
    }

    Cost total(std::uint32_t) const { return cost(total_); }
    Cost operation(std::uint32_t number) const { return cost(operations_[number - 1]); }
    Cost site(std::uint32_t number) const { return cost(sites_[number - 1]); }
    Cost pattern(std::uint32_t number) const {
        Tally tally;
        for (KindId kind = first_kind_[number - 1]; kind != no_id; kind = next_kind_[kind]) {
            add(kind, tally);
        }
        return cost(tally);
    }

private:
    void add(KindId id, Tally& tally) const {
        const CallKind& kind = summary_.profile.kinds[id];
        const Usage usage = summary_.selection.usage(id);
        tally.usage += usage;
        tally.noise += noise_[id];
        tally.rank_calls += usage.calls * summary_.profile.groups[kind.group].ranks.size();
        tally.lacking |= {!usage.known.bytes, !usage.known.durations, !usage.known.waits};
        if (kind.pattern == no_id) return;
        const std::optional<std::uint64_t>& off_node = off_node_[kind.pattern];
        tally.has_patterns = true;
        tally.lacks_hosts = tally.lacks_hosts || !off_node;
        tally.off_node_bytes += usage.calls * off_node.value_or(0);
    }

    Amount per_rank(std::uint64_t summed_ns, double variance, std::uint64_t clock_error_ns) const {
        const double noise_ns = standard_errors * std::sqrt(variance) + static_cast<double>(clock_error_ns);
        return {summary_.time.per_rank_ns(summed_ns), noise_ns * ratio(1, summary_.time.recorded_ranks)};
    }

    Cost cost(const Tally& tally) const {
        const Usage& usage = tally.usage;
        Cost cost;
        cost[Metric::calls] = {usage.calls};
        if (!tally.lacking.durations) cost[Metric::time] = per_rank(usage.duration_ns, tally.noise.duration, 0);
        if (!tally.lacking.waits) {
            cost[Metric::waiting] =
                per_rank(usage.wait_ns, tally.noise.wait, tally.rank_calls * summary_.clock.error_ns);
        }
        if (tally.lacking.bytes) return cost;
        cost[Metric::bytes] = {usage.bytes};
        if (tally.has_patterns && !tally.lacks_hosts) cost[Metric::off_node_bytes] = {tally.off_node_bytes};
        return cost;
    }

    const Summary& summary_;
    std::vector<TimeNoise> noise_;
    std::vector<std::optional<std::uint64_t>> off_node_;
    Tally total_;
    std::vector<Tally> operations_;
    std::vector<Tally> sites_;
    // Lists of the kinds of each pattern, which take a tenth of the room of its tally.
    std::vector<KindId> first_kind_;
    std::vector<KindId> next_kind_;
};

std::vector<Match> match_operations(const std::array<const Summary*, 2>& runs) {
    std::vector<Match> matches(Operation::count);
    for (std::size_t run = 0; run < 2; ++run) {
        for (const OperationUsage& used : runs[run]->operations) {
            matches[used.operation.index()][run] = used.operation.index() + 1;
        }
    }
    std::erase(matches, Match{});
    return matches;
}

/// What is in one run only changed by all of its cost.
std::uint64_t size_of_change(const Compared& compared, Metric metric) {
    const std::uint64_t a = compared.value(0, metric);
    const std::uint64_t b = compared.value(1, metric);
    return std::max(a, b) - std::min(a, b);
}

/// The noise of a costly call must not push a real change off a short list.
std::array<std::uint64_t, 4> importance(const Compared& compared) {
    const auto changed = [&](Metric metric) {
        return compared.trend(metric) == Trend::lower || compared.trend(metric) == Trend::higher;
    };
    const bool is_real = !compared.is_in_both() || std::ranges::any_of(all_metrics, changed);
    return {is_real ? 1U : 0U, size_of_change(compared, Metric::time), size_of_change(compared, Metric::off_node_bytes),
            size_of_change(compared, Metric::bytes)};
}

ComparedList compare(const std::array<RunCosts, 2>& runs, const std::vector<Match>& matches,
                     Cost (RunCosts::*cost_of)(std::uint32_t) const, std::size_t top = SIZE_MAX) {
    const auto side_by_side = [&](const Match& match) {
        Compared compared{match, {}};
        for (std::size_t run = 0; run < 2; ++run) {
            if (compared.is_in(run)) compared.costs[run] = (runs[run].*cost_of)(match[run]);
        }
        return compared;
    };
    ComparedList list{{}, matches.size()};
    // Keys are sorted, and not the much larger results.
    std::vector<std::pair<std::array<std::uint64_t, 4>, Match>> order;
    const auto before = [](const auto& a, const auto& b) {
        return std::tie(b.first, a.second) < std::tie(a.first, b.second);
    };
    const auto keep_top = [&] {
        if (order.size() <= top) return;
        std::nth_element(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(top), order.end(), before);
        order.resize(top);
    };
    for (const Match& match : matches) {
        const Compared compared = side_by_side(match);
        order.emplace_back(importance(compared), match);
        if (!compared.is_in_both()) ++list.only_in[compared.any_run()];
        if (order.size() / 4 > top) keep_top();
    }
    keep_top();
    std::sort(order.begin(), order.end(), before);
    list.top.reserve(order.size());
    for (const auto& entry : order) list.top.push_back(side_by_side(entry.second));
    return list;
}

}  // namespace

Trend Compared::trend(Metric metric) const {
    const std::optional<Amount>& a = costs[0][metric];
    const std::optional<Amount>& b = costs[1][metric];
    if (!a || !b) return Trend::unknown;
    if (a->value == b->value) return Trend::same;
    if (metric == Metric::time || metric == Metric::waiting) {
        const double least_ns = least_relative_change * static_cast<double>(std::max(a->value, b->value));
        const auto change_ns = static_cast<double>(size_of_change(*this, metric));
        if (change_ns <= std::max(least_ns, std::hypot(a->noise, b->noise))) return Trend::within_noise;
    }
    return b->value < a->value ? Trend::lower : Trend::higher;
}

Comparison::Comparison(const Summary& a, const BlockSource& calls_of_a, const Summary& b, const BlockSource& calls_of_b,
                       std::size_t top)
    : runs{&a, &b} {
    const std::array costs =
        for_both([&](unsigned run) { return RunCosts(*runs[run], run == 0 ? calls_of_a : calls_of_b); });
    total = compare(costs, {Match{1, 1}}, &RunCosts::total).top.front();
    operations = compare(costs, match_operations(runs), &RunCosts::operation).top;
    sites = compare(costs, match_sites(a, b), &RunCosts::site, top);
    patterns = compare(costs, match_patterns(a, b), &RunCosts::pattern, top);
}

}  // namespace a2ascope
