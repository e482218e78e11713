#include "placement/search/reduce.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "placement/search/row_sums.hpp"
#include "placement/search/sketch.hpp"

namespace a2ascope::search {
namespace {

constexpr std::size_t own_shares_per_rank = 8;  // Every share makes each move of its rank slower.
constexpr std::size_t pooled_shares_per_rank = 12;
constexpr std::size_t least_shares = 1536;
constexpr std::uint32_t pools_per_team = 4;
constexpr std::size_t node_table_cells = 1U << 22;  // Steps times nodes, and parts with factors times nodes.
constexpr double linked_cells_per_rank = 270;
constexpr double least_linked_cells = 1.1e6;
constexpr double pooled_runs = 4e6;
constexpr std::uint64_t readable_cells = 400'000'000;

/// Exchanges of one team that become one part.
struct Pool {
    std::vector<const Exchange*> exchanges;
    double bytes = 0;  ///< What it stands for: more than its own, if it was drawn in place of others.
};

/// Draws about `count` items in proportion to `bytes_of`, and calls `visit(item, bytes that it stands for)`.
template <class Items, class BytesOf, class Visit>
void draw(Items& items, double count, BytesOf bytes_of, Visit visit) {
    double total = 0;
    for (const auto& item : items) total += bytes_of(item);
    const double stride = count >= static_cast<double>(items.size()) ? 0 : total / std::max(1.0, count);
    double owed = stride / 2;
    for (auto& item : items) {
        const double bytes = bytes_of(item);
        if (bytes >= stride) {
            visit(item, bytes);
        } else if ((owed += bytes) >= stride) {
            owed -= stride;
            visit(item, stride);
        }
    }
}

/// Often equal for patterns that differ only in their sizes, and seldom for the phases of an exchange.
std::uint32_t likeness(const Traffic& traffic, const Exchange& exchange) {
    const Profile& profile = traffic.profile();
    const std::uint64_t mark = exchange.route == Route::pattern
                                   ? row_extent(profile.row(profile.matrix(exchange.matrix).rows.front()))
                                   : static_cast<std::uint64_t>(exchange.route);
    return static_cast<std::uint32_t>(mix_well(mark, 0) % pools_per_team);
}

std::vector<Pool> choose_pools(const Traffic& traffic) {
    const auto size_of = [&](const Exchange* exchange) { return traffic.ranks_of(*exchange).size(); };
    std::vector<const Exchange*> exchanges;
    for (const Exchange& exchange : traffic.exchanges()) {
        if (size_of(&exchange) > 1) exchanges.push_back(&exchange);
    }
    // Each has two shares or more, so the later ones are pooled in any case.
    std::size_t room = std::max(least_shares, own_shares_per_rank * traffic.rank_count());
    const auto heavier = [&](const Exchange* a, const Exchange* b) {
        const Uint128 of_a = Uint128{a->bytes} * size_of(b);
        const Uint128 of_b = Uint128{b->bytes} * size_of(a);
        return of_a != of_b ? of_a > of_b : a < b;
    };
    std::vector<const Exchange*> heaviest(std::min(exchanges.size(), room / 2));
    std::partial_sort_copy(exchanges.begin(), exchanges.end(), heaviest.begin(), heaviest.end(), heavier);

    std::vector<Pool> pools;
    for (const Exchange* exchange : heaviest) {
        if (size_of(exchange) > room) break;
        room -= size_of(exchange);
        pools.push_back({{exchange}, static_cast<double>(exchange->bytes)});
    }
    if (pools.size() == exchanges.size()) return pools;

    const Exchange* lightest_own = pools.back().exchanges.front();
    std::map<std::pair<std::uint32_t, std::uint32_t>, Pool> shared;
    double shares = 0;
    for (const Exchange* exchange : exchanges) {
        if (!heavier(lightest_own, exchange)) continue;
        Pool& pool = shared[{exchange->team, likeness(traffic, *exchange)}];
        if (pool.exchanges.empty()) shares += static_cast<double>(size_of(exchange));
        pool.exchanges.push_back(exchange);
        pool.bytes += static_cast<double>(exchange->bytes);
    }
    const auto allowed = static_cast<double>(std::max(least_shares, pooled_shares_per_rank * traffic.rank_count()));
    draw(
        shared, static_cast<double>(shared.size()) * allowed / shares,
        [](const auto& entry) { return entry.second.bytes; },
        [&](auto& entry, double bytes) {
            pools.push_back({std::move(entry.second.exchanges), bytes});
        });
    return pools;
}

/// Adds up as many of the pool's exchanges as have about `run_limit` runs.
Sketch sketch_pool(const Traffic& traffic, const Pool& pool, double run_limit, const SketchLimits& limits,
                   Random& random) {
    const auto size = static_cast<std::uint32_t>(traffic.ranks_of(*pool.exchanges.front()).size());
    const auto bytes_of = [](const Exchange* exchange) { return static_cast<double>(exchange->bytes); };
    const Exchange* heaviest = *std::ranges::max_element(pool.exchanges, {}, bytes_of);
    double runs_each = size;
    if (pool.exchanges.size() > 1) {
        traffic.for_each_sender(*heaviest, [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
            runs_each += static_cast<double>(senders.size() * runs.size());
        });
    }
    if (pool.exchanges.size() == 1 || 2 * runs_each > run_limit) {
        const double weight = static_cast<double>(heaviest->weight) * (pool.bytes / bytes_of(heaviest));
        const Messages messages = [&](const VisitSenders& visit) { traffic.for_each_sender(*heaviest, visit); };
        return sketch_matrix(size, messages, weight, limits, random);
    }

    RowSums sums{std::vector<std::string>(size)};
    double summed_bytes = 0;
    draw(pool.exchanges, run_limit / runs_each, bytes_of, [&](const Exchange* exchange, double bytes) {
        const std::uint64_t bytes_each = exchange->bytes / exchange->weight;
        const auto weight = std::max(exchange->weight, static_cast<std::uint64_t>(bytes) / bytes_each);
        summed_bytes += static_cast<double>(weight * bytes_each);
        traffic.for_each_sender(*exchange, [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
            for (const std::uint32_t sender : senders) {
                for (const Run& run : runs) sums.add(sender, {run.begin, run.end, run.value * weight});
            }
        });
    });
    const std::vector<std::string> rows = std::move(sums).finish();
    const Messages messages = [&](const VisitSenders& visit) {
        std::vector<Run> runs;
        for (std::uint32_t sender = 0; sender < size; ++sender) {
            runs.clear();
            for_each_run(rows[sender], [&](Run run) { runs.push_back(run); });
            visit({&sender, 1}, runs);
        }
    };
    return sketch_matrix(size, messages, pool.bytes / summed_bytes, limits, random);
}

void add_part(Workload& workload, std::uint32_t step, std::span<const Rank> ranks, Sketch sketch) {
    workload.parts.push_back({step, sketch.is_uniform && ranks.size() == workload.unit_count()});
    for (std::size_t position = 0; position < ranks.size(); ++position) {
        Share& share = sketch.shares[position];
        if (share.sent == 0 && share.received == 0) continue;
        share.part = static_cast<std::uint32_t>(workload.parts.size() - 1);
        std::vector<Link> links = std::move(sketch.links[position]);
        for (Link& link : links) link.unit = ranks[link.unit];
        workload.add_share(ranks[position], share, links);
    }
}

/// A move reads all the links of a unit, and so misses the cache less if they are together.
void store_links_by_unit(Workload& workload) {
    std::vector<Link> links;
    links.reserve(workload.links.size());
    for (std::vector<Share>& shares : workload.shares) {
        for (Share& share : shares) {
            const std::span<const Link> own = workload.links_of(share);
            share.first_link = static_cast<std::uint32_t>(links.size());
            links.insert(links.end(), own.begin(), own.end());
        }
    }
    workload.links = std::move(links);
}

}  // namespace

Reduction::Reduction(const Traffic& traffic, std::span<const std::uint64_t> rank_volumes, std::size_t node_count) {
    workload_.shares.resize(traffic.rank_count());
    workload_.sizes.assign(traffic.rank_count(), 1);
    for (const std::uint64_t volume : rank_volumes) workload_.volumes.push_back(static_cast<double>(volume));

    std::vector<Pool> pools = choose_pools(traffic);
    const auto runs_alone = [&](const Pool& pool) { return !traffic.runs_beside_others(*pool.exchanges.front()); };
    first_beside_ =
        static_cast<std::size_t>(std::stable_partition(pools.begin(), pools.end(), runs_alone) - pools.begin());

    double bytes = 0;
    for (const Pool& pool : pools) bytes += pool.bytes;
    const double linked_cells = std::max(least_linked_cells, linked_cells_per_rank * traffic.rank_count());
    const std::size_t table_rows = std::max<std::size_t>(64, node_table_cells / node_count);
    std::size_t factored_parts = 0;
    std::uint64_t cells_read = 0;
    Random random;
    for (const Pool& pool : pools) {
        const std::span<const Rank> ranks = traffic.ranks_of(*pool.exchanges.front());
        const double portion = std::max(pool.bytes / bytes, 0.5 / static_cast<double>(pools.size()));
        const SketchLimits limits{std::max(static_cast<std::uint64_t>(portion * linked_cells), 8 * ranks.size()),
                                  factored_parts < table_rows, cells_read < readable_cells};
        Sketch sketch = sketch_pool(traffic, pool, portion * pooled_runs, limits, random);
        factored_parts += sketch.has_factors ? 1 : 0;
        cells_read += sketch.cells_read;
        const auto step = static_cast<std::uint32_t>(std::min(workload_.parts.size(), table_rows));
        add_part(workload_, step, ranks, std::move(sketch));
    }
    if (pools.size() > 1) store_links_by_unit(workload_);
}

void Reduction::join_side_by_side() {
    for (std::size_t part = first_beside_; part < workload_.parts.size(); ++part) {
        workload_.parts[part].step = workload_.parts[first_beside_].step;
    }
}

}  // namespace a2ascope::search
