#include "view/guide_views.hpp"

#include <fmt/core.h>

#include <sstream>

#include "guide/lesson_view.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t max_offline_forecasts = 10;
constexpr std::uint64_t max_offline_followed_blocks = 200'000;

std::uint32_t number_within(const Query& query, std::string_view parameter, std::uint32_t least, std::uint32_t most) {
    const std::uint32_t number = query.number(parameter);
    if (number < least || number > most) throw Error(fmt::format("'{}' must be from {} to {}", parameter, least, most));
    return number;
}

Sizes sizes_in(const Query& query) {
    return query.number("uneven") != 0 ? Sizes::sent_ahead : Sizes::known_to_all;
}

Lesson lesson_in(const Query& query) {
    const std::string_view name = query.text("algorithm");
    const Algorithm algorithm = name == "radix"
                                    ? Algorithm::with_radix(number_within(query, "radix", 2, max_animated_ranks))
                                    : parse_algorithm(name);
    return {Schedule(algorithm, number_within(query, "ranks", 2, max_animated_ranks)), sizes_in(query)};
}

Machine machine_in(const Query& query, const Machine& usual) {
    return {.latency_ns = 1.0 * query.number("latency_ns"),
            .node_latency_ns = usual.node_latency_ns,
            .overhead_ns = 1.0 * query.number("overhead_ns"),
            .link_bytes_per_s = 1e6 * number_within(query, "bandwidth_mb", 1, UINT32_MAX),
            .copy_bytes_per_s = usual.copy_bytes_per_s};
}

/// Each of `queries` with each of `values`.
std::vector<Query> with_each(const std::vector<Query>& queries, std::string_view parameter,
                             const Offer::Values& values) {
    std::vector<Query> all;
    for (const Query& query : queries) {
        for (const std::uint32_t value : values) all.push_back(query.with(parameter, value));
    }
    return all;
}

std::vector<Query> lesson_queries(const Offer& offer) {
    std::vector<Query> all;
    for (const Query& query : with_each(with_each({{"lesson"}}, "ranks", offer.animated_ranks), "uneven", {0, 1})) {
        for (const char* name : {"bruck", "spread-out", "pairwise", "sparse"})
            all.push_back(query.with("algorithm", name));
        for (const std::uint32_t radix : offer.animated_radices) {
            if (radix <= query.number("ranks")) all.push_back(query.with("algorithm", "radix").with("radix", radix));
        }
    }
    return all;
}

}  // namespace

bool GuideViews::has(const Query& query) {
    const std::string& view = query.name;
    return view == "offer" || view == "lesson" || view == "radices" || view == "costs" || view == "forecast";
}

Offer GuideViews::offer(bool is_offline) const {
    Offer offer = is_offline ? Offer::offline() : Offer::served();
    offer.start_from(machine_);
    if (summary_ == nullptr) return offer;
    offer.patterns = summary_->patterns.size();
    offer.forecasts = is_offline ? offline_forecasts() : offer.patterns;
    return offer;
}

std::uint64_t GuideViews::offline_forecasts() const {
    const std::scoped_lock lock(offer_mutex_);
    if (offline_forecasts_) return *offline_forecasts_;
    std::uint64_t count = 0;
    std::uint64_t blocks = 0;
    for (const Pattern& pattern : summary_->patterns) {
        blocks += PatternForecast::blocks_to_follow(summary_->profile, pattern);
        if (blocks > max_offline_followed_blocks || ++count == max_offline_forecasts) break;
    }
    return offline_forecasts_.emplace(count);
}

void GuideViews::write(JsonWriter& json, const Query& query) {
    const std::string& view = query.name;
    if (view == "offer") return offer(query.number("offline") != 0).write(json);
    if (view == "lesson") return write_lesson_view(json, lesson_in(query));
    if (view == "radices") return write_radices_view(json, number_within(query, "ranks", 2, max_modelled_ranks));
    if (view == "costs") {
        const std::pair key{number_within(query, "per_node", 1, max_modelled_ranks), sizes_in(query)};
        const std::scoped_lock lock(curves_mutex_);
        return curves_.get(key, [&] { return CostCurves(key.first, key.second); })
            .write(json, machine_in(query, machine_));
    }
    if (view != "forecast" || summary_ == nullptr) throw Error("there is no such view");
    const Pattern& pattern = find_pattern(summary_->patterns, query.number("id"));
    const std::scoped_lock lock(forecasts_mutex_);
    forecasts_.get(pattern.number, [&] { return PatternForecast(*summary_, pattern); })
        .write(json, machine_in(query, machine_));
}

std::string GuideViews::answer(const Query& query) {
    std::ostringstream text;
    JsonWriter json(text);
    json.object([&] {
        if (query.name != "run") write(json, query);
    });
    return std::move(text).str();
}

std::vector<Query> GuideViews::offline_queries() const {
    const Offer offered = offer(true);
    std::vector<Query> all = lesson_queries(offered);
    const auto add = [&](const std::vector<Query>& queries) { all.insert(all.end(), queries.begin(), queries.end()); };
    const auto at_each_speed = [&](const std::vector<Query>& queries) {
        return with_each(
            with_each(with_each(queries, "bandwidth_mb", offered.bandwidths_mb), "overhead_ns", offered.overheads_ns),
            "latency_ns", offered.latencies_ns);
    };
    add(with_each({{"radices"}}, "ranks", offered.charted_ranks));
    add(at_each_speed(with_each(with_each({{"costs"}}, "per_node", offered.ranks_per_node), "uneven", {0, 1})));
    for (std::uint64_t id = 1; id <= offered.forecasts; ++id) add(at_each_speed({Query{"forecast"}.with("id", id)}));
    all.push_back(Query{"offer"}.with("offline", 1));
    return all;
}

}  // namespace a2ascope
