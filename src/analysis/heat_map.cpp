#include "analysis/heat_map.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "analysis/in_parts.hpp"
#include "analysis/run_adder.hpp"

namespace a2ascope {
namespace {

std::vector<HostSpan> host_spans(std::span<const Rank> ranks, const HostMap& hosts) {
    std::vector<HostSpan> spans;
    for (std::uint32_t place = 0; place < ranks.size(); ++place) {
        const std::uint32_t host = hosts.host_of_rank[ranks[place]];
        if (spans.empty() || spans.back().host != host) spans.push_back({place, place, host});
        ++spans.back().end;
    }
    return spans;
}

std::vector<Rank> all_ranks(const HostMap& hosts) {
    std::vector<Rank> ranks(hosts.host_of_rank.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

/// Consecutive ranks that go to consecutive hosts, equally many to each: all of a placement in blocks, or one round of
/// a round robin. A run of ranks inside it is a run of hosts.
struct EvenDeal {
    Rank begin;
    Rank end;
    std::uint32_t first_place;
    std::uint32_t ranks_per_host;

    std::uint32_t place_of(Rank rank) const { return first_place + (rank - begin) / ranks_per_host; }

    /// Adds the whole hosts that the run touches, then takes off their ranks before and after it.
    void add_overlap(Run run, RunAdder& by_place) const {
        const Rank first = std::max(run.begin, begin);
        const Rank last = std::min(run.end, end) - 1;
        const std::uint64_t before = (first - begin) % ranks_per_host;
        const std::uint64_t after = ranks_per_host - 1 - (last - begin) % ranks_per_host;
        by_place.add({place_of(first), place_of(last) + 1, run.value * ranks_per_host});
        by_place.add({place_of(first), place_of(first) + 1, 0 - run.value * before});
        by_place.add({place_of(last), place_of(last) + 1, 0 - run.value * after});
    }
};

std::vector<EvenDeal> even_deals(const HostMap& hosts) {
    std::vector<EvenDeal> deals;
    for (const HostSpan& span : host_spans(all_ranks(hosts), hosts)) {
        const std::uint32_t place = std::min(span.host, static_cast<std::uint32_t>(hosts.hosts.size()));
        const std::uint32_t length = span.end - span.begin;
        if (deals.empty() || deals.back().ranks_per_host != length || deals.back().place_of(span.begin) != place) {
            deals.push_back({span.begin, span.end, place, length});
        }
        deals.back().end = span.end;
    }
    return deals;
}

void count_cells(Row row, std::uint64_t senders, DistributionBuilder& builder) {
    for_each_run(row, [&](Run run) { builder.add({run.value, senders * run.length()}); });
}

MapTotals totals_of_senders(std::span<const Row> rows, std::size_t receivers) {
    MapTotals totals;
    std::vector<std::uint64_t> steps(receivers + 1);
    for_each_distinct_row(rows, [&](Row row, std::uint64_t senders) {
        std::uint64_t sent = 0;
        for_each_run(row, [&](Run run) {
            sent += run.value * run.length();
            steps[run.begin] += run.value * senders;
            steps[run.end] -= run.value * senders;
        });
        totals.sent.insert(totals.sent.end(), senders, sent);
    });
    std::partial_sum(steps.begin(), steps.end() - 1, std::back_inserter(totals.received));
    return totals;
}

/// The pattern by host, among only the hosts that it uses, in time that does not grow with the rest of the job.
std::vector<std::string> member_host_rows(const Profile& profile, const Pattern& pattern, const HostMap& hosts) {
    const HeatMap members = map_of_members(profile, pattern, hosts);
    HostMap used;
    std::unordered_map<std::uint32_t, std::uint32_t> used_index;
    for (const HostSpan& span : members.hosts) {
        const auto [entry, is_new] = used_index.try_emplace(span.host, static_cast<std::uint32_t>(used.hosts.size()));
        if (is_new) used.hosts.emplace_back();
        for (Rank place = span.begin; place < span.end; ++place) used.hosts[entry->second].ranks.push_back(place);
        used.host_of_rank.resize(span.end, entry->second);
    }
    return map_by_host(members.rows, used).rows;
}

/// Raises each of `cells` to the largest of the row's values that it covers.
void keep_largest(Row row, const MapWindow& window, std::span<std::uint64_t> cells) {
    const std::uint64_t first = window.first_receiver;
    const std::uint64_t side = window.pairs_per_side;
    const std::uint64_t limit = first + cells.size() * side;
    std::size_t cell = 0;
    std::uint64_t cell_end = first + side;
    for_each_run(row, [&](Run run) {
        if (run.end <= first || run.begin >= limit) return;
        if (run.begin >= cell_end) {
            cell = static_cast<std::uint32_t>(run.begin - first) / window.pairs_per_side;
            cell_end = first + (cell + 1) * side;
        }
        cells[cell] = std::max(cells[cell], run.value);
        for (; cell_end < std::min<std::uint64_t>(run.end, limit); cell_end += side) {
            ++cell;
            cells[cell] = std::max(cells[cell], run.value);
        }
    });
}

}  // namespace

HeatMap map_by_rank(WorldMatrix matrix, const HostMap& hosts) {
    HeatMap map{std::move(matrix.rows), all_ranks(hosts), {}};
    map.hosts = host_spans(map.ranks, hosts);
    return map;
}

HeatMap map_of_members(const Profile& profile, const Pattern& pattern, const HostMap& hosts) {
    const Matrix matrix = profile.matrix(pattern.matrix);
    HeatMap map{{}, {matrix.ranks.begin(), matrix.ranks.end()}, host_spans(matrix.ranks, hosts)};
    for (const RowId row : matrix.rows) map.rows.emplace_back(profile.row(row));
    return map;
}

HeatMap map_by_host(std::span<const std::string> rows, const HostMap& hosts) {
    std::vector<Rank> unplaced = all_ranks(hosts);
    std::erase_if(unplaced, [&](Rank rank) { return hosts.host_of_rank[rank] != no_id; });
    const std::vector<EvenDeal> deals = even_deals(hosts);
    const auto host_count = static_cast<std::uint32_t>(hosts.hosts.size());

    HeatMap map;
    for (std::uint32_t host = 0; host < host_count; ++host) map.hosts.push_back({host, host + 1, host});
    if (!unplaced.empty()) map.hosts.push_back({host_count, host_count + 1, no_id});
    map.rows = joined_parts(map.hosts.size(), stored_bytes(rows), [&](std::size_t begin, std::size_t end) {
        RunAdder by_rank(static_cast<std::uint32_t>(hosts.host_of_rank.size()));
        RunAdder by_place(host_count + 1);
        std::vector<std::string> part;
        for (std::size_t place = begin; place < end; ++place) {
            for (const Rank sender : place < host_count ? hosts.hosts[place].ranks : unplaced) {
                for_each_run(rows[sender], [&](Run run) {
                    // A long run may cross many hosts, so the host's senders share that work.
                    if (run.length() > 1) return by_rank.add(run);
                    const std::uint32_t receiving = std::min(hosts.host_of_rank[run.begin], host_count);
                    by_place.add({receiving, receiving + 1, run.value});
                });
            }
            for_each_run(by_rank.take(), [&](Run run) {
                auto deal = std::ranges::upper_bound(deals, run.begin, {}, &EvenDeal::end);
                for (; deal != deals.end() && deal->begin < run.end; ++deal) deal->add_overlap(run, by_place);
            });
            part.push_back(by_place.take());
        }
        return part;
    });
    return map;
}

MapTotals map_totals(const HeatMap& map) {
    return matrix_totals(std::vector<Row>(map.rows.begin(), map.rows.end()));
}

MapTotals matrix_totals(std::span<const Row> rows) {
    const auto parts = in_parts(rows.size(), stored_bytes(rows), [&](std::size_t begin, std::size_t end) {
        return totals_of_senders(rows.subspan(begin, end - begin), rows.size());
    });
    MapTotals totals{{}, std::vector<std::uint64_t>(rows.size())};
    for (const MapTotals& part : parts) {
        totals.sent.insert(totals.sent.end(), part.sent.begin(), part.sent.end());
        std::ranges::transform(totals.received, part.received, totals.received.begin(), std::plus{});
    }
    return totals;
}

Distribution map_distribution(const HeatMap& map) {
    const std::size_t bytes = stored_bytes(map.rows);
    return distribution_of(joined_parts(map.size(), bytes, [&](std::size_t begin, std::size_t end) {
        DistributionBuilder builder(bytes);
        for_each_distinct_row(std::span(map.rows).subspan(begin, end - begin),
                              [&](Row row, std::uint64_t senders) { count_cells(row, senders, builder); });
        return builder.take();
    }));
}

Distribution shared_distribution(const Profile& profile, std::span<const Pattern> patterns, const HostMap& hosts,
                                 bool by_host) {
    if (by_host) {
        const auto count_part = [&](std::size_t begin, std::size_t end) {
            DistributionBuilder builder;
            for (const Pattern& pattern : patterns.subspan(begin, end - begin)) {
                for (const std::string& row : member_host_rows(profile, pattern, hosts)) count_cells(row, 1, builder);
            }
            return builder.take();
        };
        return distribution_of(joined_parts(patterns.size(), profile.row_count() * sizeof(std::string), count_part));
    }
    DistributionBuilder builder;
    std::vector<std::uint64_t> senders(profile.row_count());
    for (const Pattern& pattern : patterns) {
        for (const RowId row : profile.matrix(pattern.matrix).rows) ++senders[row];
    }
    for (RowId row = 0; row < senders.size(); ++row) {
        if (senders[row] > 0) count_cells(profile.row(row), senders[row], builder);
    }
    return builder.take();
}

std::vector<std::uint64_t> largest_pairs(const HeatMap& map, const MapWindow& window) {
    const auto rows_of = [&](std::size_t first_x, std::size_t end_x) {
        const auto sender_at = [&](std::size_t x) {
            return std::min<std::size_t>(window.first_sender + x * window.pairs_per_side, map.size());
        };
        return std::span(map.rows).subspan(sender_at(first_x), sender_at(end_x) - sender_at(first_x));
    };
    return joined_parts(window.cells, stored_bytes(rows_of(0, window.cells)), [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint64_t> cells((end - begin) * window.cells);
        for (std::size_t x = begin; x < end; ++x) {
            for_each_distinct_row(rows_of(x, x + 1), [&](Row row, std::uint64_t /*count*/) {
                keep_largest(row, window, std::span(cells).subspan((x - begin) * window.cells, window.cells));
            });
        }
        return cells;
    });
}

}  // namespace a2ascope
