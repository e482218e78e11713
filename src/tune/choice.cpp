#include "tune/choice.hpp"

#include <algorithm>
#include <cmath>

namespace a2ascope::tune {
namespace {

constexpr double least_gain = 0.03;            // Also the largest loss that passes for none.
constexpr double certain_gain = 0.01;          // What the confidence interval must promise.
constexpr double large_gain = 3 * least_gain;  // Needs no second witness. Also the largest loss that noise may explain.
constexpr double tight_interval = 0.015;
constexpr double narrowest_gap = 0.03;   // Between two sizes, as a share of the lower.
constexpr double loss_in_gap = 0.02;     // That share, times what a call on the wrong side of a crossover loses.
constexpr double narrowest_band = 1.25;  // Its last size over its first.
constexpr std::size_t fewest_samples_for_hint = 3;
constexpr std::size_t fewest_samples = 8;
constexpr std::size_t fewest_final_samples = 24;  // Taken at several times, since noise comes in spells.
constexpr std::size_t most_samples = 300;

bool takes_part(const Contender& contender, Contest contest) {
    return contender.own.has_value() == (contest == by_own);
}

/// Against what the contender would replace.
Ratio standing(const Point& point, std::size_t contender, Contest contest) {
    if (contender == default_contender) return {};
    const std::size_t rival = contest == by_own ? point.verdicts[by_library].contender : default_contender;
    return point.samples[contender].ratio().over(point.samples[rival].ratio().median);
}

bool seems_faster(const Point& point, std::size_t contender, Contest contest) {
    return point.samples[contender].count() >= fewest_samples_for_hint &&
           standing(point, contender, contest).median <= 1 - least_gain;
}

bool is_faster(const Point& point, std::size_t contender, Contest contest) {
    return seems_faster(point, contender, contest) && point.samples[contender].count() >= fewest_samples &&
           standing(point, contender, contest).high <= 1 - certain_gain;
}

bool may_harm(const Point& point, std::size_t contender, Contest contest) {
    if (contender == default_contender) return false;
    if (point.samples[contender].count() == 0 || point.verdicts[contest].withdrawn == contender) return true;
    const Ratio ratio = standing(point, contender, contest);
    return ratio.median > 1 + (ratio.low > 1 ? least_gain : large_gain);
}

/// A rule cannot tell the patterns of one size apart.
bool may_harm_size(const Series& series, std::uint64_t block_bytes, std::size_t contender, Contest contest) {
    return std::ranges::any_of(series.points, [&](const Point& point) {
        return point.block_bytes == block_bytes && point.is_measured() && may_harm(point, contender, contest);
    });
}

std::size_t winner_at(const Series& series, std::span<const Point* const> curve, std::size_t index, Contest contest,
                      std::size_t previous) {
    const Point& point = *curve[index];
    const auto is_eligible = [&](std::size_t contender) {
        const auto holds = [&](auto test, std::size_t at) {
            return at < curve.size() && test(*curve[at], contender, contest);
        };
        // Among so many points some win by luck, so the sizes on either side are heard too.
        const bool is_backed = holds(seems_faster, index - 1) || holds(seems_faster, index + 1) ||
                               standing(point, contender, contest).high <= 1 - large_gain;
        const bool is_between_gains = holds(is_faster, index - 1) && holds(is_faster, index + 1);
        return takes_part(series.contenders[contender], contest) && holds(seems_faster, index) &&
               ((holds(is_faster, index) && is_backed) || is_between_gains) &&
               !may_harm_size(series, point.block_bytes, contender, contest);
    };
    const auto cost = [&](std::size_t contender) {
        // Staying with one algorithm is worth a little, or near-equals would take turns.
        const bool stays = contender == previous && contender != default_contender;
        return standing(point, contender, contest).median * (stays ? 1 - least_gain : 1);
    };
    std::size_t best = default_contender;
    for (std::size_t contender = 1; contender < series.contenders.size(); ++contender) {
        if (is_eligible(contender) && cost(contender) < cost(best)) best = contender;
    }
    return best;
}

/// Over the profile's time, or else the geometric mean of all points. Points for which `ratio_at` has none stay out.
template <class RatioAt>
double overall_ratio(const Series& series, RatioAt ratio_at) {
    const bool by_time = series.has_profile();
    double sum = 0;
    double weights = 0;
    for (const Point& point : series.points) {
        const std::optional<double> ratio = point.is_measured() ? ratio_at(point) : std::nullopt;
        if (!ratio) continue;
        const auto time_ns = static_cast<double>(point.samples[default_contender].times().median_ns);
        const double weight = by_time ? static_cast<double>(point.calls) * time_ns : 1;
        sum += weight * (by_time ? *ratio : std::log(*ratio));
        weights += weight;
    }
    return weights == 0 ? 1 : by_time ? sum / weights : std::exp(sum / weights);
}

/// The libraries choose for Alltoallv without looking at sizes, since ranks would disagree about them.
bool ignores_size(const Series& series, Contest contest) {
    return contest == by_library && series.method == Method::alltoallv;
}

std::size_t winner_of_all_sizes(const Series& series) {
    const bool has_profile = series.has_profile();
    std::size_t best = default_contender;
    double best_ratio = 1 - least_gain;
    for (std::size_t contender = 1; contender < series.contenders.size(); ++contender) {
        bool gains = false;
        bool harms = !takes_part(series.contenders[contender], by_library);
        for (const Point& point : series.points) {
            if (!point.is_measured()) continue;
            gains = gains || ((point.calls > 0 || !has_profile) && is_faster(point, contender, by_library));
            harms = harms || (!has_profile && may_harm(point, contender, by_library));
        }
        const double ratio = overall_ratio(
            series, [&](const Point& point) { return std::optional(standing(point, contender, by_library).median); });
        if (!gains || harms || ratio > best_ratio) continue;
        best = contender;
        best_ratio = ratio;
    }
    return best;
}

std::uint64_t size_between(std::uint64_t low, std::uint64_t high) {
    return static_cast<std::uint64_t>(std::ceil(std::sqrt(static_cast<double>(low) * static_cast<double>(high))));
}

/// Times jump where protocols change. So between two sizes an algorithm gets no ground if it may harm at the other.
std::vector<Band> bands_between_points(const Series& series, Contest contest) {
    const std::vector<const Point*> curve = series.curve();
    if (curve.empty()) return {{}};
    std::vector<Band> bands{{{}, curve.front()->verdicts[contest].contender}};
    if (ignores_size(series, contest)) return bands;
    const auto start = [&](std::uint64_t first, std::size_t contender) {
        if (bands.size() > 1 && bands.back().block_bytes.first == first) bands.pop_back();
        bands.back().block_bytes.last = bands.back().contender == contender ? UINT64_MAX : first - 1;
        if (bands.back().contender != contender) bands.push_back({{first, UINT64_MAX}, contender});
    };
    for (std::size_t index = 1; index < curve.size(); ++index) {
        const std::uint64_t low = curve[index - 1]->block_bytes;
        const std::uint64_t high = curve[index]->block_bytes;
        const std::size_t below = curve[index - 1]->verdicts[contest].contender;
        const std::size_t above = curve[index]->verdicts[contest].contender;
        const bool can_rise = !may_harm_size(series, high, below, contest);
        const bool can_fall = !may_harm_size(series, low, above, contest);
        if (!can_rise) start(low + 1, can_fall ? above : default_contender);
        start(can_rise && can_fall ? std::max(low + 1, size_between(low, high)) : high, above);
    }
    start(2 * curve.back()->block_bytes + 1, default_contender);
    return bands;
}

/// The check may be too short for a tight interval, so a large gain needs none.
bool is_confirmed(Ratio ratio) {
    return ratio.median <= 1 - (ratio.high < 1 ? certain_gain : large_gain);
}

void set_verdicts(Series& series, std::uint64_t block_bytes, Contest contest, std::size_t contender) {
    for (Point& point : series.points) {
        if (point.block_bytes == block_bytes) point.verdicts[contest].contender = contender;
    }
}

/// A gain that ends again within a few percent of size is more likely luck than worth a rule.
void drop_slivers(Series& series, Contest contest) {
    const std::vector<Band> bands = bands_between_points(series, contest);
    for (std::size_t index = 1; index + 1 < bands.size(); ++index) {
        const exchange::Range bytes = bands[index].block_bytes;
        const auto is_called = [&](const Point& point) { return point.calls > 0 && bytes.holds(point.block_bytes); };
        const bool is_alone =
            bands[index - 1].contender == default_contender && bands[index + 1].contender == default_contender;
        const bool is_wide = static_cast<double>(bytes.last) >= narrowest_band * static_cast<double>(bytes.first);
        if (!is_alone || is_wide || std::ranges::any_of(series.points, is_called)) continue;
        for (Point& point : series.points) {
            if (bytes.holds(point.block_bytes)) point.verdicts[contest].contender = default_contender;
        }
    }
}

}  // namespace

void choose(Series& series) {
    const std::vector<const Point*> curve = series.curve();
    for (const Contest contest : contests) {
        std::size_t winner = ignores_size(series, contest) ? winner_of_all_sizes(series) : default_contender;
        for (std::size_t index = 0; index < curve.size(); ++index) {
            if (!ignores_size(series, contest)) winner = winner_at(series, curve, index, contest, winner);
            set_verdicts(series, curve[index]->block_bytes, contest, winner);
        }
        drop_slivers(series, contest);
        series.bands[contest] = bands_between_points(series, contest);
    }
}

std::optional<Ratio> checked_ratio(const Point& point, Contest contest) {
    const Verdict& verdict = point.verdicts[contest];
    if (verdict.contender == default_contender || verdict.check.count() < fewest_samples) return std::nullopt;
    const Verdict& library = point.verdicts[by_library];
    const bool has_rival = contest == by_own && library.contender != default_contender;
    return verdict.check.ratio().over(has_rival ? library.check.ratio().median : 1);
}

void withdraw_unconfirmed(Series& series) {
    for (const Contest contest : contests) {
        const auto median_at = [&](const Point& point) {
            const std::optional<Ratio> ratio = checked_ratio(point, contest);
            return ratio ? std::optional(ratio->median) : std::nullopt;
        };
        const bool is_checked =
            std::ranges::any_of(series.points, [&](const Point& point) { return median_at(point).has_value(); });
        const bool fails_overall = is_checked && overall_ratio(series, median_at) > 1 - certain_gain;
        for (const Point* leader : series.curve()) {
            const std::optional<Ratio> ratio = checked_ratio(*leader, contest);
            const bool fails = ignores_size(series, contest) ? fails_overall : ratio && !is_confirmed(*ratio);
            for (Point& point : series.points) {
                if (!fails || point.block_bytes != leader->block_bytes) continue;
                Verdict& verdict = point.verdicts[contest];
                verdict.withdrawn = std::exchange(verdict.contender, default_contender);
            }
        }
        drop_slivers(series, contest);
        series.bands[contest] = bands_between_points(series, contest);
    }
}

std::vector<std::size_t> open_contenders(const Series& series, const Point& point) {
    // By contest, the ratio to the default that a contender has to reach.
    std::array<double, 2> target{1 - least_gain, 1 - least_gain};
    for (std::size_t contender = 1; contender < series.contenders.size(); ++contender) {
        const Samples& samples = point.samples[contender];
        for (const Contest contest : contests) {
            const bool counts =
                contest == by_own || (!series.contenders[contender].own && !ignores_size(series, contest));
            if (counts && samples.count() >= fewest_samples_for_hint)
                target[contest] = std::min(target[contest], samples.ratio().high);
        }
    }
    std::vector<std::size_t> open;
    for (std::size_t contender = 1; contender < series.contenders.size(); ++contender) {
        const std::size_t count = point.samples[contender].count();
        const Ratio ratio = point.samples[contender].ratio();
        const double lag = ratio.low / target[series.contenders[contender].own ? by_own : by_library];
        // The fewer its samples, the further behind it has to be.
        const bool has_lost = count >= fewest_samples_for_hint && lag > (count < fewest_samples         ? 2
                                                                         : count < fewest_final_samples ? 1.1
                                                                                                        : 1);
        const bool is_known =
            count >= fewest_final_samples && ratio.high - ratio.low <= 2 * tight_interval * ratio.median;
        if (count > 0 && count < most_samples && !has_lost && !is_known) open.push_back(contender);
    }
    return open;
}

bool is_unknown(const Series& series, const Point& point) {
    return point.samples[default_contender].count() < fewest_samples && !open_contenders(series, point).empty();
}

std::vector<std::uint64_t> sizes_at_crossovers(const Series& series) {
    const std::vector<const Point*> curve = series.curve();
    std::vector<std::uint64_t> sizes;
    for (std::size_t index = 1; index < curve.size(); ++index) {
        const Point& low = *curve[index - 1];
        const Point& high = *curve[index];
        const auto is_worth_narrowing = [&](Contest contest) {
            const std::size_t below = low.verdicts[contest].contender;
            const std::size_t above = high.verdicts[contest].contender;
            const double stake =
                std::max(standing(low, above, contest).median / standing(low, below, contest).median,
                         standing(high, below, contest).median / standing(high, above, contest).median);
            // The more a call on the wrong side loses, the narrower the gap that is left.
            const double gap = static_cast<double>(high.block_bytes) / static_cast<double>(low.block_bytes) - 1;
            return stake > 1 + 2 * least_gain &&
                   gap > std::max(narrowest_gap, loss_in_gap / (stake - 1)) * (contest == by_own ? 4 : 1);
        };
        const std::uint64_t middle = size_between(low.block_bytes, high.block_bytes);
        const bool is_settled = !is_unknown(series, low) && !is_unknown(series, high);
        if (is_settled && middle > low.block_bytes && middle < high.block_bytes &&
            std::ranges::any_of(contests, is_worth_narrowing)) {
            sizes.push_back(middle);
        }
    }
    return sizes;
}

}  // namespace a2ascope::tune
