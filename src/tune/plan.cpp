#include "tune/plan.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <map>
#include <numeric>
#include <set>

#include "analysis/world_matrix.hpp"
#include "measure/replay.hpp"

namespace a2ascope::tune {
namespace {

constexpr std::size_t most_profile_points = 48;
constexpr std::size_t most_profile_patterns = 10'000;
/// What a message costs beside its bytes, roughly, for ranking patterns before any is timed.
constexpr double message_cost_bytes = 2000;

void count_nodes(Series& series, const HostMap& hosts) {
    series.nodes = {UINT64_MAX, 0};
    for (const std::vector<Rank>& group : series.groups) {
        std::set<std::uint32_t> nodes;
        for (const Rank rank : group) nodes.insert(hosts.host_of_rank[rank]);
        series.nodes = {std::min<std::uint64_t>(series.nodes.first, nodes.size()),
                        std::max<std::uint64_t>(series.nodes.last, nodes.size())};
    }
}

struct Extent {
    std::uint64_t block_bytes = 0;
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    bool fits_int_counts = true;
};

Extent extent_of(const Exchange& exchange) {
    Extent extent;
    std::vector<std::uint64_t> received(exchange.ranks.size());
    for (std::uint32_t sender = 0; sender < exchange.rows.size(); ++sender) {
        extent.fits_int_counts = extent.fits_int_counts && row_sum(exchange.rows[sender]) <= INT_MAX;
        if (exchange.method == Method::alltoall) {
            const std::uint64_t block_bytes = row_value(exchange.rows[sender], 0);
            const std::uint64_t messages = received.size() * received.size();
            return {block_bytes, messages, messages * block_bytes, extent.fits_int_counts};
        }
        for_each_cell(exchange.rows[sender], [&](std::uint32_t receiver, std::uint64_t bytes) {
            if (receiver != sender) extent.block_bytes = std::max(extent.block_bytes, bytes);
            ++extent.messages;
            extent.bytes += bytes;
            received[receiver] += bytes;
        });
    }
    extent.fits_int_counts = extent.fits_int_counts && std::ranges::max(received) <= INT_MAX;
    return extent;
}

/// Calls that one point can stand for: the operation, the ranks, and classes of size and of density.
using Likeness = std::tuple<Method, std::size_t, std::uint64_t, std::uint64_t, std::uint64_t>;

struct Cluster {
    Point point;  ///< The most called, with the calls of all.
    double cost = 0;
};

void add_to_clusters(const Step& step, Method method, std::map<Likeness, Cluster>& clusters) {
    std::map<Likeness, Cluster> parts;
    for (const auto& exchange : step.exchanges) {
        const Extent extent = extent_of(*exchange);
        const bool is_tunable =
            exchange->ranks.size() > 1 && (method == Method::alltoallv || exchange->method == method);
        if (!is_tunable || extent.block_bytes == 0 || !extent.fits_int_counts) continue;
        const std::uint64_t size_class =
            method == Method::alltoall ? extent.block_bytes : std::bit_width(extent.block_bytes);
        Cluster& part = parts[{method, exchange->ranks.size(), size_class, std::bit_width(extent.messages),
                               std::bit_width(extent.bytes)}];
        part.point.block_bytes = std::max(part.point.block_bytes, extent.block_bytes);
        part.point.step.exchanges.push_back(exchange);
        part.cost += static_cast<double>(extent.bytes) + message_cost_bytes * static_cast<double>(extent.messages);
    }
    for (auto& [likeness, part] : parts) {
        Cluster& cluster = clusters[likeness];
        cluster.cost += part.cost * static_cast<double>(step.calls);
        cluster.point.calls += step.calls;
        if (step.calls <= cluster.point.step.calls) continue;
        cluster.point = {
            part.point.block_bytes, "profile", cluster.point.calls, {step.name, part.point.step.exchanges, step.calls}};
    }
}

std::map<Likeness, Cluster> cluster_calls(const Profile& profile) {
    std::map<Likeness, Cluster> clusters;
    for (const Method method : {Method::alltoall, Method::alltoallv}) {
        const ReplayOptions options{parse_operations(operation_name(method)), most_profile_patterns, 1, false};
        if (number_patterns(Selection(profile, options.operations)).empty()) continue;
        for (const Step& step : plan_replay(profile, options, 1).steps) add_to_clusters(step, method, clusters);
    }
    return clusters;
}

Point point_of_rows(const Series& series, std::uint64_t block_bytes, const char* pattern,
                    const std::vector<std::string>& rows) {
    Point point{block_bytes, pattern, 0, {pattern, {}, 0}};
    for (const std::vector<Rank>& group : series.groups) {
        point.step.exchanges.push_back(std::make_shared<Exchange>(Exchange{group, rows, series.method}));
    }
    return point;
}

}  // namespace

std::vector<std::uint32_t> usual_rank_counts(std::uint32_t job_ranks) {
    std::vector<std::uint32_t> counts;
    for (std::uint32_t ranks = job_ranks; ranks >= 2 && counts.size() < 4; ranks /= 2) counts.push_back(ranks);
    return counts;
}

std::vector<Series> series_of_counts(std::vector<std::uint32_t> rank_counts, const HostMap& hosts) {
    std::ranges::sort(rank_counts, std::greater<>());
    rank_counts.erase(std::unique(rank_counts.begin(), rank_counts.end()), rank_counts.end());
    std::vector<Series> all_series;
    for (const std::uint32_t ranks : rank_counts) {
        Series series{.ranks = ranks, .weight = all_series.empty() ? 6.0 : 2.0};
        for (Rank first = 0; first + ranks <= hosts.host_of_rank.size(); first += ranks) {
            std::vector<Rank>& group = series.groups.emplace_back(ranks);
            std::iota(group.begin(), group.end(), first);
        }
        count_nodes(series, hosts);
        all_series.push_back(series);
        series.method = Method::alltoallv;
        series.weight /= 2;
        all_series.push_back(series);
    }
    return all_series;
}

std::vector<Series> series_of_profile(const Profile& profile, const HostMap& hosts) {
    const std::map<Likeness, Cluster> clusters = cluster_calls(profile);
    if (clusters.empty()) {
        throw Error(
            "the profile has no MPI_Alltoall or MPI_Alltoallv that sends data between ranks, and only those can be "
            "tuned");
    }
    std::vector<std::pair<Likeness, Cluster>> ranked(clusters.begin(), clusters.end());
    std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) { return entry.second.cost; });
    ranked.resize(std::min(ranked.size(), most_profile_points));

    std::vector<Series> all_series;
    for (const auto& [likeness, cluster] : ranked) {
        const Method method = std::get<0>(likeness);
        const auto ranks = static_cast<std::uint32_t>(std::get<1>(likeness));
        auto series = std::ranges::find_if(
            all_series, [&](const Series& other) { return other.method == method && other.ranks == ranks; });
        if (series == all_series.end()) {
            series = all_series.insert(series, {.method = method, .ranks = ranks});
            for (const auto& exchange : cluster.point.step.exchanges) series->groups.push_back(exchange->ranks);
            count_nodes(*series, hosts);
        }
        series->weight += 4 * cluster.cost / ranked.front().second.cost;
        series->points.push_back(cluster.point);
    }
    for (Series& series : all_series) std::ranges::stable_sort(series.points, {}, &Point::block_bytes);
    return all_series;
}

std::vector<Point> points_of_size(const Series& series, std::uint64_t block_bytes) {
    RowBuilder builder;
    builder.append(block_bytes, series.ranks);
    std::vector<std::string> rows(series.ranks, std::string(builder.finish()));
    std::vector<Point> points{point_of_rows(series, block_bytes, "uniform", rows)};
    if (series.method == Method::alltoall || series.ranks < 4 || series.has_profile()) return points;
    for (std::uint32_t rank = 0; rank < series.ranks; ++rank) {
        std::array<Cell, 2> neighbours{
            {{(rank + 1) % series.ranks, block_bytes}, {(rank + series.ranks - 1) % series.ranks, block_bytes}}};
        builder.clear();
        rows[rank] = row_of_cells(neighbours, builder);
    }
    points.push_back(point_of_rows(series, block_bytes, "ring", rows));
    return points;
}

}  // namespace a2ascope::tune
