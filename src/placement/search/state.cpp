#include "placement/search/state.hpp"

#include <algorithm>
#include <cmath>

namespace a2ascope::search {
namespace {

constexpr std::size_t link_table_cells = 1U << 24;
constexpr std::size_t links_worth_a_table = 16;

// In steps of `Effort`.
constexpr std::uint64_t move_work = 30;
constexpr std::uint64_t share_work = 12;
constexpr std::uint64_t step_work = 30;
constexpr std::uint64_t table_work = 20;
constexpr std::uint64_t uncached_table_work = 80;
constexpr std::size_t cached_links = 1U << 17;

/// The smooth peak is the 16-norm of all loads, each way on its own. It stays in range up to 10^18 bytes.
double norm_power(double value) {
    value *= value;
    value *= value;
    value *= value;
    return value * value;
}

double norm_root(double value) {
    return std::sqrt(std::sqrt(std::sqrt(std::sqrt(value))));
}

double bytes_linked_to(std::span<const Link> links, Unit unit) {
    if (links.empty()) return 0;
    const Link* first = links.data();
    for (std::size_t size = links.size(); size > 1; size -= size / 2) {  // Without a branch to guess wrong.
        first += first[size / 2].unit <= unit ? size / 2 : 0;
    }
    return first->unit == unit ? first->bytes : 0;
}

}  // namespace

inline double State::TwoWay::powers() const {
    return norm_power(out) + norm_power(in);
}

State::State(const Workload& workload, std::span<const std::uint32_t> capacities)
    : workload_(workload),
      capacities_(capacities),
      node_count_(narrow<std::uint32_t>(capacities.size())),
      total_step_(workload.step_count()),
      units_on_(node_count_),
      index_on_node_(workload.unit_count()),
      steps_(total_step_ + 1),
      loads_(steps_.size() * node_count_),
      link_filter_(workload),
      changes_(steps_.size()) {
    std::vector<std::size_t> link_counts(workload.parts.size());
    for (const std::vector<Share>& shares : workload.shares) {
        for (const Share& share : shares) link_counts[share.part] += share.link_count;
    }
    std::uint32_t factor_rows = 0;
    std::uint32_t link_rows = 0;
    for (std::size_t part = 0; part < workload.parts.size(); ++part) {
        step_of_part_.push_back(workload.parts[part].step);
        factor_row_.push_back(workload.parts[part].factored.empty() ? no_id : factor_rows++);
        const bool has_table = link_counts[part] >= links_worth_a_table * workload.unit_count() &&
                               (std::size_t{link_rows} + node_count_) * workload.unit_count() <= link_table_cells;
        first_link_row_.push_back(has_table ? std::exchange(link_rows, link_rows + node_count_) : no_id);
    }
    factor_sums_.resize(std::size_t{factor_rows} * node_count_);
    link_sums_.resize(std::size_t{link_rows} * workload.unit_count());
    table_work_ = workload.links.size() > cached_links ? uncached_table_work : table_work;
}

void State::assign(const Assignment& assignment) {
    node_of_ = assignment;
    free_slots_.assign(capacities_.begin(), capacities_.end());
    for (std::vector<Unit>& units : units_on_) units.clear();
    std::ranges::fill(loads_, TwoWay{});
    std::ranges::fill(factor_sums_, TwoWay{});
    std::ranges::fill(link_sums_, 0);
    for (Unit unit = 0; unit < node_of_.size(); ++unit) {
        enter(unit, node_of_[unit]);
        for (const Share& share : workload_.shares[unit]) {
            if (first_link_row_[share.part] == no_id) continue;
            double* sums = link_sums(share.part, node_of_[unit]);
            for (const Link& link : workload_.links_of(share)) sums[link.unit] += link.bytes;
            work_ += share.link_count;
        }
    }
    measures_ = {};
    for (Unit unit = 0; unit < node_of_.size(); ++unit) {
        const std::uint32_t node = node_of_[unit];
        loads_of(total_step_)[node].out += workload_.volumes[unit];
        for (const Share& share : workload_.shares[unit]) {
            const double on_node = ties_of(unit, share, node, node, no_id, nullptr).left / 2;  // Met from both ends.
            TwoWay& load = loads_of(step_of_part_[share.part])[node];
            load.out += share.sent - on_node;
            load.in += share.received - on_node;
            measures_.off_node += share.sent - on_node;
        }
    }
    for (std::uint32_t step = 0; step <= total_step_; ++step) recount(step);
    work_ += factor_sums_.size() + link_sums_.size() + move_work * node_of_.size();
    // Sums of differences would keep the rounding errors of the assignment before.
    measures_.total = {steps_[total_step_].largest, steps_[total_step_].norm};
    measures_.bottleneck = {};
    for (std::uint32_t step = 0; step < total_step_; ++step) {
        measures_.bottleneck.exact += steps_[step].largest;
        measures_.bottleneck.smooth += steps_[step].norm;
    }
}

void State::recount(std::uint32_t index) {
    Step step;
    const TwoWay* loads = loads_of(index);
    for (std::uint32_t node = 0; node < node_count_; ++node) {
        const double load = loads[node].larger();
        step.powers += loads[node].powers();
        if (load > step.largest) {
            step.largest = load;
            step.busiest = node;
        }
    }
    step.most_powers = step.powers;
    step.norm = norm_root(step.powers);
    (index == total_step_ ? measures_.total : measures_.bottleneck).smooth += step.norm - steps_[index].norm;
    steps_[index] = step;
    work_ += 2 * std::uint64_t{node_count_};
}

bool State::fits(const Move& move) const {
    const std::uint32_t coming = workload_.sizes[move.unit];
    const std::uint32_t going = move.other == no_id ? 0 : workload_.sizes[move.other];
    return coming >= going ? coming - going <= free_slots_[move.node]
                           : going - coming <= free_slots_[node_of_[move.unit]];
}

[[gnu::always_inline]] inline State::Ties State::ties_of(Unit unit, const Share& share, std::uint32_t from,
                                                         std::uint32_t to, Unit other, const Share* other_share) {
    Ties ties;
    work_ += share_work;
    if (first_link_row_[share.part] != no_id) {
        ties = {link_sums(share.part, from)[unit], link_sums(share.part, to)[unit]};
        if (other_share != nullptr && ties.joined != 0 && link_filter_.may_be_linked(tried_.unit, tried_.other)) {
            // A link is the same from both ends, and those of the unit that was drawn in turn are in the cache.
            ties.joined -= unit == tried_.unit ? bytes_linked_to(workload_.links_of(share), other)
                                               : bytes_linked_to(workload_.links_of(*other_share), unit);
        }
        work_ += table_work_;
    } else {
        for (const Link& link : workload_.links_of(share)) {
            const std::uint32_t node = node_of_[link.unit];
            ties.left += link.bytes * static_cast<int>(node == from);
            ties.joined += link.bytes * (static_cast<int>(node == to) & static_cast<int>(link.unit != other));
        }
        work_ += 2 * std::uint64_t{share.link_count};
    }
    if (const std::uint32_t row = factor_row_[share.part]; row != no_id) {
        const auto with_all_but = [&](std::uint32_t node, const Share* absent) {
            TwoWay sum = factor_sums_[std::size_t{row} * node_count_ + node];
            if (absent != nullptr) sum = {sum.out - absent->send_factor, sum.in - absent->receive_factor};
            return share.send_factor * sum.in + share.receive_factor * sum.out;
        };
        ties.left += with_all_but(from, &share);
        ties.joined += with_all_but(to, other_share);
    }
    return ties;
}

/// Turns the change's differences into loads, and adds what they do to `peak`.
[[gnu::always_inline]] inline void State::try_step(Change& change, Peak& peak) {
    const TwoWay* loads = loads_of(change.index);
    const Step& before = steps_[change.index];
    const std::uint32_t target = tried_.node;
    change.source = {change.source.out + loads[source_].out, change.source.in + loads[source_].in};
    change.target = {change.target.out + loads[target].out, change.target.in + loads[target].in};
    const double at_source = change.source.larger();
    const double at_target = change.target.larger();

    Step& after = change.step = before;
    const double others = before.powers - loads[source_].powers() - loads[target].powers();
    after.powers = std::max(0.0, others) + change.source.powers() + change.target.powers();
    after.norm = norm_root(after.powers);

    const double larger = std::max(at_source, at_target);
    const bool was_busiest = before.busiest == source_ || before.busiest == target;
    if (larger >= before.largest || was_busiest) {
        after.largest = larger;
        after.busiest = at_source >= at_target ? source_ : target;
    }
    if (larger < before.largest && was_busiest) {
        for (std::uint32_t node = 0; node < node_count_; ++node) {
            if (loads[node].larger() <= after.largest || node == source_ || node == target) continue;
            after.largest = loads[node].larger();
            after.busiest = node;
        }
        work_ += node_count_;
    }
    peak.exact += after.largest - before.largest;
    peak.smooth += after.norm - before.norm;
}

const Measures& State::try_move(const Move& move) {
    tried_ = move;
    source_ = node_of_[move.unit];
    Measures measures = measures_;
    const std::span<const Share> own = workload_.shares[move.unit];
    const std::span<const Share> others = move.other == no_id ? std::span<const Share>{} : workload_.shares[move.other];
    const auto carry = [&](const Share& share, Ties ties, TwoWay& from, TwoWay& to) {
        from = {from.out + ties.left - share.sent, from.in + ties.left - share.received};
        to = {to.out + share.sent - ties.joined, to.in + share.received - ties.joined};
        measures.off_node += ties.left - ties.joined;
    };

    std::size_t count = 0;
    for (std::size_t i = 0, j = 0; i < own.size() || j < others.size();) {
        const std::uint32_t own_part = i < own.size() ? own[i].part : no_id;
        const std::uint32_t other_part = j < others.size() ? others[j].part : no_id;
        const Share* mine = own_part <= other_part ? &own[i++] : nullptr;
        const Share* theirs = other_part <= own_part ? &others[j++] : nullptr;
        const std::uint32_t step = step_of_part_[std::min(own_part, other_part)];
        if (count == 0 || changes_[count - 1].index != step) changes_[count++] = {step, {}, {}, {}};
        Change& change = changes_[count - 1];
        if (mine != nullptr) {
            carry(*mine, ties_of(move.unit, *mine, source_, move.node, move.other, theirs), change.source,
                  change.target);
        }
        if (theirs != nullptr) {
            carry(*theirs, ties_of(move.other, *theirs, move.node, source_, move.unit, mine), change.target,
                  change.source);
        }
    }
    for (std::size_t index = 0; index < count; ++index) try_step(changes_[index], measures.bottleneck);

    const double volume = workload_.volumes[move.unit] - (move.other == no_id ? 0 : workload_.volumes[move.other]);
    if (volume != 0) try_step(changes_[count++] = {total_step_, {-volume, 0}, {volume, 0}, {}}, measures.total);
    change_count_ = count;
    work_ += move_work + step_work * count;
    return tried_measures_ = measures;
}

void State::commit() {
    measures_ = tried_measures_;
    for (const Change& change : std::span(changes_).first(change_count_)) {
        loads_of(change.index)[source_] = change.source;
        loads_of(change.index)[tried_.node] = change.target;
        Step& step = steps_[change.index] = change.step;
        step.most_powers = std::max(step.most_powers, step.powers);
        if (step.powers < 1e-8 * step.most_powers) recount(change.index);
    }
    if (tried_.other != no_id) move_unit(tried_.other, source_);
    move_unit(tried_.unit, tried_.node);
    work_ += move_work + share_work * change_count_;
}

void State::move_unit(Unit unit, std::uint32_t to) {
    const std::uint32_t from = node_of_[unit];
    leave(unit);
    enter(unit, to);
    for (const Share& share : workload_.shares[unit]) {
        if (first_link_row_[share.part] == no_id) continue;
        double* left = link_sums(share.part, from);
        double* joined = link_sums(share.part, to);
        for (const Link& link : workload_.links_of(share)) {
            left[link.unit] -= link.bytes;
            joined[link.unit] += link.bytes;
        }
        work_ += share.link_count * table_work_ / 16;
    }
}

void State::enter(Unit unit, std::uint32_t node) {
    node_of_[unit] = node;
    index_on_node_[unit] = static_cast<std::uint32_t>(units_on_[node].size());
    units_on_[node].push_back(unit);
    free_slots_[node] -= workload_.sizes[unit];
    count_factors(unit, node, 1);
}

void State::leave(Unit unit) {
    const std::uint32_t node = node_of_[unit];
    const Unit last = units_on_[node].back();
    units_on_[node][index_on_node_[last] = index_on_node_[unit]] = last;
    units_on_[node].pop_back();
    free_slots_[node] += workload_.sizes[unit];
    count_factors(unit, node, -1);
}

void State::count_factors(Unit unit, std::uint32_t node, double sign) {
    for (const Share& share : workload_.shares[unit]) {
        if (factor_row_[share.part] == no_id) continue;
        TwoWay& sum = factor_sums_[std::size_t{factor_row_[share.part]} * node_count_ + node];
        sum = {sum.out + sign * share.send_factor, sum.in + sign * share.receive_factor};
    }
}

}  // namespace a2ascope::search
