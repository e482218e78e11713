#include "placement/search/anneal.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace a2ascope::search {
namespace {

constexpr double cooling = 1.0 / 30;     // From the first temperature to the last.
constexpr double sharpening_from = 0.6;  // From here on, the exact peaks count as well as the smooth ones.
constexpr double final_sharpness = 0.3;
constexpr double proposal_work = 25;

/// Draws moves, some towards a partner and the others anywhere, more of the kind that has lately gained.
class Proposer {
public:
    Proposer(const State& state, Random& random)
        : state_(state),
          workload_(state.workload()),
          node_of_(state.assignment()),
          random_(random),
          wishes_per_border_(node_of_.size() / state.node_count() / 8 + 1),
          wishes_(std::bit_ceil(4 * node_of_.size())) {}

    std::optional<Move> draw() {
        Move move{.unit = choose_unit()};
        const std::uint32_t source = node_of_[move.unit];
        followed_ = random_.fraction() < partner_share_;
        move.node = followed_ ? node_of_[partner_of(move.unit)] : random_.below(state_.node_count());
        if (move.node == source) return std::nullopt;
        if (followed_) wish(source, move.node) = move.unit;

        const std::span<const Unit> there = state_.units_on(move.node);
        if (!there.empty() && (state_.free_slots(move.node) == 0 || random_.below(2) == 0)) {
            move.other = followed_ ? wish(move.node, source) : move.unit;
            if (node_of_[move.other] != move.node) move.other = random_.pick(there);
        }
        return state_.fits(move) ? std::optional(move) : std::nullopt;
    }

    /// The latest move gained.
    void reward() {
        partner_share_ = std::clamp(partner_share_ + 0.002 * ((followed_ ? 1 : 0) - partner_share_), 0.1, 0.9);
    }

private:
    /// In turn, which is kind to the cache, but now and then from a node that sets the pace.
    Unit choose_unit() {
        if (random_.below(16) == 0) {
            const auto units = state_.units_on(state_.busiest_node(random_.below(workload_.step_count() + 1)));
            if (!units.empty()) return random_.pick(units);
        }
        if (++next_ >= node_of_.size()) next_ = 0;
        return next_;
    }

    Unit partner_of(Unit unit) {
        if (workload_.shares[unit].empty()) return unit;
        const Share& share = random_.pick(workload_.shares[unit]);
        if (share.link_count > 0) return random_.pick(workload_.links_of(share)).unit;
        const std::vector<Unit>& factored = workload_.parts[share.part].factored;
        return factored.empty() ? unit : random_.pick(factored);
    }

    /// Probably a unit on `from` that was lately drawn towards `to`: a better one to swap with than any other there.
    Unit& wish(std::uint32_t from, std::uint32_t to) {
        const std::uint64_t border = spread(std::uint64_t{from} << 32 | to);
        return wishes_[(border + random_.below(wishes_per_border_)) & (wishes_.size() - 1)];
    }

    const State& state_;
    const Workload& workload_;
    const Assignment& node_of_;
    Random& random_;
    std::size_t wishes_per_border_;
    std::vector<Unit> wishes_;
    Unit next_ = 0;
    double partner_share_ = 0.5;
    bool followed_ = false;
};

/// Remembers the best assignment, and copies only the units that moved since the one before.
class BestSoFar {
public:
    explicit BestSoFar(const State& state)
        : best_{state.assignment(), state.measures()}, has_moved_(state.assignment().size()) {}

    void after_move(const State& state, const Move& move, const Goal& goal) {
        note(move.unit);
        if (move.other != no_id) note(move.other);
        if (!goal.prefers(state.measures(), best_.measures)) return;
        best_.measures = state.measures();
        for (const Unit unit : moved_) {
            best_.assignment[unit] = state.assignment()[unit];
            has_moved_[unit] = 0;
        }
        moved_.clear();
    }
    Found take() { return std::move(best_); }

private:
    void note(Unit unit) {
        if (std::exchange(has_moved_[unit], 1) == 0) moved_.push_back(unit);
    }

    Found best_;
    std::vector<std::uint8_t> has_moved_;
    std::vector<Unit> moved_;
};

/// Quantiles of the exponential distribution: a move is made if it costs less than one of these times the temperature.
const std::array<double, 1024>& exponential_quantiles() {
    static const auto quantiles = [] {
        std::array<double, 1024> values{};
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = -std::log((static_cast<double>(index) + 0.5) / values.size());
        }
        return values;
    }();
    return quantiles;
}

}  // namespace

Found anneal(State& state, const Goal& goal, const Course& course, Effort& effort, double end, Random& random) {
    double sharpness = 0;
    const auto rise_to = [&](const Measures& after) {
        const Measures& before = state.measures();
        const auto rise = [&](const Peak& from, const Peak& to) {
            return to.smooth - from.smooth + sharpness * (to.exact - from.exact);
        };
        return course.first * rise(before.*goal.first, after.*goal.first) +
               course.second * rise(before.*goal.second, after.*goal.second) +
               course.off_node * (after.off_node - before.off_node);
    };
    Proposer proposer(state, random);
    BestSoFar best(state);
    const double begin = effort.spent();
    if (begin >= end) return best.take();

    const std::uint32_t batch = std::clamp(4 * state.workload().unit_count(), 16U, 256U);
    std::vector<double> rises;
    for (std::uint32_t sample = 0; sample < 2 * batch; ++sample) {
        const std::optional<Move> move = proposer.draw();
        const double rise = move ? std::abs(rise_to(state.try_move(*move))) : 0;
        if (rise > goal.rounding) rises.push_back(rise);
    }
    std::ranges::sort(rises);
    const double first_temperature = rises.empty() ? 0 : course.heat * rises[rises.size() / 2];

    const auto& quantiles = exponential_quantiles();
    for (double now = begin; now < end; now = effort.spent()) {
        const double progress = (now - begin) / (end - begin);
        const double temperature = first_temperature * std::pow(cooling, progress);
        sharpness =
            progress < sharpening_from ? 0 : final_sharpness * std::pow(100, (progress - 1) / (1 - sharpening_from));
        for (std::uint32_t count = 0; count < batch; ++count) {
            const std::optional<Move> move = proposer.draw();
            if (!move) continue;
            const Measures& after = state.try_move(*move);
            const double rise = rise_to(after);
            if (rise > temperature * random.pick(quantiles) || (after.*goal.first).exact > course.first_limit ||
                (after.*goal.second).exact > course.second_limit) {
                continue;
            }
            if (rise < -goal.rounding) proposer.reward();
            state.commit();
            best.after_move(state, *move, goal);
        }
        effort.spend(state.take_work() + proposal_work * batch);
    }
    return best.take();
}

}  // namespace a2ascope::search
