#include "placement/placement.hpp"
#include "placement/search/row_sums.hpp"
#include "placement/search/traffic.hpp"

namespace a2ascope {

WorldMatrix placed_traffic(const Profile& profile, const TrafficChoice& traffic) {
    const search::Traffic all(profile, traffic);
    std::vector<Pattern> patterns;
    for (const search::Exchange& exchange : all.exchanges()) {
        if (exchange.route != search::Route::pattern) continue;
        patterns.emplace_back().matrix = exchange.matrix;
        patterns.back().usage.calls = exchange.weight;
    }
    search::RowSums sums(sum_of_patterns(profile, patterns).rows);
    for (const search::Exchange& exchange : all.exchanges()) {
        if (exchange.route == search::Route::pattern) continue;
        const std::span<const Rank> ranks = all.ranks_of(exchange);
        const auto add = [&](Rank sender, const Run& run) {
            const std::uint64_t bytes = run.value * exchange.weight;
            if (ranks.size() == all.rank_count()) return sums.add(sender, {run.begin, run.end, bytes});
            for (const Rank receiver : ranks.subspan(run.begin, run.length())) {
                sums.add(sender, {receiver, receiver + 1, bytes});
            }
        };
        all.for_each_sender(exchange, [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
            for (const std::uint32_t sender : senders) {
                for (const Run& run : runs) add(ranks[sender], run);
            }
        });
    }
    return {std::move(sums).finish()};
}

}  // namespace a2ascope
