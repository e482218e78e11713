#include "tune/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "tune/choice.hpp"
#include "tune/plan.hpp"
#include "tune/settings.hpp"

namespace a2ascope::tune {
namespace {

constexpr std::uint64_t smallest_block_bytes = 4;
constexpr std::uint64_t largest_block_bytes = 4 << 20;
constexpr std::uint64_t largest_buffer_bytes = 32 << 20;
/// The largest communicators get these sizes however short the budget or large the job.
constexpr std::uint64_t essential_block_bytes = 1024;
constexpr std::size_t most_points = 100;

constexpr std::uint64_t rounds_per_visit = 3;
constexpr std::uint64_t fewest_visits = 3;
constexpr std::uint64_t most_check_visits = 20;
constexpr double weight_of_profile_point = 100;  // Against a size that the profile does not call.
constexpr std::uint64_t batch_ns = 200'000;
constexpr std::uint64_t largest_batch_calls = 200;

/// Shares of the budget. Each stage adds sizes, and then samples until its end.
constexpr std::array stage_ends{0.2, 0.35, 0.43, 0.5, 0.55, 0.6, 0.65, 0.7, 0.76, 0.83};
constexpr double check_end = 0.97;
/// Of its series' time, what one point may take to be known at all.
constexpr double largest_share_of_point = 0.3;

bool is_at_crossover(const Point& point) {
    return point.calls == 0 && !std::has_single_bit(point.block_bytes);
}

class Search {
public:
    Search(std::vector<Series>& all_series, Sampler& sampler, double budget_s,
           const std::function<void(double)>& on_progress)
        : all_series_(all_series), sampler_(sampler), budget_s_(budget_s), on_progress_(on_progress) {
        for (const Series& series : all_series) weights_ += series.weight;
    }

    void run() {
        stage_end_s_ = until_s_ = stage_ends.back() * budget_s_;
        for (Series& series : all_series_) {
            for (Point& point : series.points) try_out(series, point);
        }
        for (Series& series : all_series_) {
            if (is_essential(series)) add_essential_sizes(series);
        }
        for (std::size_t stage = 0; stage < stage_ends.size(); ++stage) {
            stage_end_s_ = stage_ends[stage] * budget_s_;
            for (Series& series : all_series_) add_sizes(series, stage);
            while (has_time() && visit_neediest()) continue;
            std::ranges::for_each(all_series_, choose);
        }
        for (Series& series : all_series_) settle(series);
        stage_end_s_ = until_s_ = check_end * budget_s_;
        check();
    }

private:
    bool has_time() const { return !sampler_.is_stopped() && sampler_.elapsed_s() < stage_end_s_; }
    bool is_essential(const Series& series) const { return series.ranks == all_series_.front().ranks; }

    /// By contender as given, although they take their turns in a new order each time.
    std::vector<std::vector<std::uint64_t>> time_in_turns(const Series& series, Point& point,
                                                          const std::vector<Contender>& contenders,
                                                          std::uint64_t rounds, bool warms_up = false) {
        std::vector<std::size_t> order(contenders.size());
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin(), order.end(), random_);
        Visit visit{series, point, {}, rounds, 1, warms_up, until_s_};
        for (const std::size_t index : order) visit.contenders.push_back(contenders[index]);
        if (point.is_measured()) {
            const std::uint64_t call_ns = point.samples[default_contender].times().median_ns;
            visit.batch_calls = std::clamp<std::uint64_t>(batch_ns / (call_ns + 1), 1, largest_batch_calls);
        }
        const double start_s = sampler_.elapsed_s();
        std::vector<std::vector<std::uint64_t>> shuffled = sampler_.sample(visit);
        const double round_s = (sampler_.elapsed_s() - start_s) / static_cast<double>(rounds);
        point.round_s =
            round_s * static_cast<double>(series.contenders.size()) / static_cast<double>(contenders.size());
        on_progress_(std::min(1.0, sampler_.elapsed_s() / budget_s_));

        std::vector<std::vector<std::uint64_t>> times_ns(order.size());
        for (std::size_t turn = 0; turn < order.size(); ++turn) times_ns[order[turn]] = std::move(shuffled[turn]);
        return times_ns;
    }

    /// One call of each contender, which warms it up and tells who declines. Its times last until the first visit.
    void try_out(const Series& series, Point& point) {
        point.id = next_id_++;
        point.samples.resize(series.contenders.size());
        if (!has_time()) return;
        const auto times_ns = time_in_turns(series, point, series.contenders, 1);
        for (std::size_t contender = 0; contender < times_ns.size(); ++contender) {
            point.samples[contender].add(times_ns[contender], times_ns[default_contender]);
        }
    }

    void visit(const Series& series, Point& point) {
        std::vector<std::size_t> open = open_contenders(series, point);
        open.insert(open.begin(), default_contender);
        std::vector<Contender> contenders(open.size());
        std::ranges::transform(open, contenders.begin(), [&](std::size_t index) { return series.contenders[index]; });
        const auto times_ns = time_in_turns(series, point, contenders, rounds_per_visit);
        // A visit that was cut short would favour those who came first.
        if (!has_time() &&
            std::ranges::any_of(times_ns, [](const auto& times) { return times.size() < rounds_per_visit; }))
            return;
        for (std::size_t index = 0; index < open.size(); ++index) {
            Samples& samples = point.samples[open[index]];
            if (point.visits == 0 || times_ns[index].empty()) samples = {};
            samples.add(times_ns[index], times_ns[default_contender]);
        }
        ++point.visits;
    }

    /// Every point is first made known at all, by importance. After that, cheap ones are visited more often.
    bool visit_neediest() {
        std::pair<Series*, Point*> neediest{};
        std::tuple<bool, double, std::uint64_t> lowest;
        for (Series& series : all_series_) {
            for (Point& point : series.points) {
                if (!point.is_measured()) continue;
                const bool is_known = point.visits >= fewest_visits;
                const double weight = series.weight * (point.calls > 0 ? weight_of_profile_point : 1);
                const double served = static_cast<double>(point.visits) * std::sqrt(point.round_s / weight);
                const std::tuple key{is_known, is_known ? served : is_at_crossover(point) ? 0 : -weight, point.visits};
                if ((neediest.first != nullptr && key >= lowest) || open_contenders(series, point).empty()) continue;
                neediest = {&series, &point};
                lowest = key;
            }
        }
        if (neediest.first != nullptr) visit(*neediest.first, *neediest.second);
        return neediest.first != nullptr;
    }

    void add_size(Series& series, std::uint64_t block_bytes) {
        auto place = std::ranges::lower_bound(series.points, block_bytes, {}, &Point::block_bytes);
        if (!has_time() || (place != series.points.end() && place->block_bytes == block_bytes)) return;
        for (Point& point : points_of_size(series, block_bytes)) {
            try_out(series, point);
            place = series.points.insert(place, std::move(point)) + 1;
        }
    }

    void add_essential_sizes(Series& series) {
        for (std::uint64_t bytes = smallest_block_bytes; bytes <= essential_block_bytes; bytes *= 2)
            add_size(series, bytes);
    }

    /// Judges by the size below it. Time grows no faster than size, and hardly at all for small blocks.
    bool can_afford(const Series& series, std::uint64_t block_bytes) const {
        const Point* below = nullptr;
        for (const Point* point : series.curve()) {
            if (point->block_bytes < block_bytes) below = point;
        }
        if (below == nullptr) return block_bytes == smallest_block_bytes;
        const double growth = static_cast<double>(block_bytes + essential_block_bytes) /
                              static_cast<double>(below->block_bytes + essential_block_bytes);
        const double cost_s = below->round_s * growth * static_cast<double>(1 + fewest_visits * rounds_per_visit);
        const double series_s = stage_ends.back() * budget_s_ * series.weight / weights_;
        return series.points.size() < most_points && cost_s <= largest_share_of_point * series_s &&
               cost_s <= stage_ends.back() * budget_s_ - sampler_.elapsed_s();
    }

    /// Powers of four come first, then those of two, and then ever closer sizes around each crossover.
    void add_sizes(Series& series, std::size_t stage) {
        std::vector<std::uint64_t> sizes;
        const std::uint64_t largest = std::min(largest_block_bytes, largest_buffer_bytes / series.ranks);
        const std::uint64_t factor = stage == 0 || series.method == Method::alltoallv ? 4 : 2;
        for (std::uint64_t bytes = smallest_block_bytes; bytes <= largest; bytes *= factor) sizes.push_back(bytes);
        if (stage > 1) std::ranges::copy(sizes_at_crossovers(series), std::back_inserter(sizes));
        for (const std::uint64_t bytes : sizes) {
            if (can_afford(series, bytes)) add_size(series, bytes);
        }
    }

    /// A size that came too late to be known would only put a gap into a band.
    static void settle(Series& series) {
        const auto is_late = [&](const Point& point) { return is_at_crossover(point) && is_unknown(series, point); };
        std::erase_if(series.points, [&](const Point& point) { return !point.is_measured() || is_late(point); });
        choose(series);
    }

    void check_point(const Series& series, Point& point, std::uint64_t rounds) {
        std::vector<Contender> contenders{series.contenders[default_contender]};
        std::vector<Samples*> checks;
        for (const Contest contest : contests) {
            Verdict& verdict = point.verdicts[contest];
            if (verdict.contender == default_contender) continue;
            contenders.push_back(contest == by_own ? Contender{.name = "auto", .own = Algorithm{}}
                                                   : series.contenders[verdict.contender]);
            checks.push_back(&verdict.check);
        }
        if (checks.empty() || !has_time()) return;
        // `auto` goes by the size of the previous call, and sets its memory up at the first.
        const auto times_ns = time_in_turns(series, point, contenders, rounds, contenders.back().own.has_value());
        for (std::size_t index = 0; index < checks.size(); ++index)
            checks[index]->add(times_ns[index + 1], times_ns[0]);
    }

    void check() {
        if (!has_time()) return;
        sampler_.use_table(own_table(all_series_));
        for (std::uint64_t visits = 0; visits < most_check_visits; ++visits) {
            for (Series& series : all_series_) {
                // The first visit is enough by itself, in case time runs out.
                const std::uint64_t rounds = (visits == 0 ? fewest_visits : 1) * rounds_per_visit;
                for (Point& point : series.points) check_point(series, point, rounds);
            }
        }
        std::ranges::for_each(all_series_, withdraw_unconfirmed);
    }

    std::vector<Series>& all_series_;
    Sampler& sampler_;
    double budget_s_;
    const std::function<void(double)>& on_progress_;
    double weights_ = 0;
    double stage_end_s_ = 0;  // No visit starts later.
    double until_s_ = 0;      // Nor does any call.
    std::size_t next_id_ = 0;
    std::minstd_rand random_;  // NOLINT(cert-msc51-cpp): it only has to differ between visits.
};

}  // namespace

void search(std::vector<Series>& all_series, Sampler& sampler, double budget_s,
            const std::function<void(double)>& on_progress) {
    Search(all_series, sampler, budget_s, on_progress).run();
}

}  // namespace a2ascope::tune
