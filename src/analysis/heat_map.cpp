#include "analysis/heat_map.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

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

/// Calls `visit(Row, how many)` for each stretch of equal rows.
template <class Visit>
void for_each_distinct_row(std::span<const std::string> rows, Visit&& visit) {
    while (!rows.empty()) {
        std::size_t count = 1;
        while (count < rows.size() && rows[count] == rows.front()) ++count;
        visit(Row(rows.front()), std::uint64_t{count});
        rows = rows.subspan(count);
    }
}

void count_cells(Row row, std::uint64_t senders, DistributionBuilder& builder) {
    for_each_run(row, [&](Run run) { builder.add({run.value, senders * run.length()}); });
}

/// The pattern by host, among only the hosts that it uses, in time that does not grow with the rest of the job.
std::vector<std::string> member_host_rows(const Profile& profile, const Pattern& pattern, const HostMap& hosts) {
    HeatMap members = map_of_members(profile, pattern, hosts);
    HostMap used;
    std::unordered_map<std::uint32_t, std::uint32_t> used_index;
    for (const HostSpan& span : members.hosts) {
        const auto [entry, is_new] = used_index.try_emplace(span.host, static_cast<std::uint32_t>(used.hosts.size()));
        if (is_new) used.hosts.emplace_back();
        for (Rank place = span.begin; place < span.end; ++place) used.hosts[entry->second].ranks.push_back(place);
        used.host_of_rank.resize(span.end, entry->second);
    }
    return map_by_host({std::move(members.rows)}, used).rows;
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

HeatMap map_by_host(const WorldMatrix& matrix, const HostMap& hosts) {
    std::vector<Rank> unplaced = all_ranks(hosts);
    std::erase_if(unplaced, [&](Rank rank) { return hosts.host_of_rank[rank] != no_id; });
    const std::vector<EvenDeal> deals = even_deals(hosts);
    RunAdder by_rank(static_cast<std::uint32_t>(hosts.host_of_rank.size()));
    RunAdder by_place(static_cast<std::uint32_t>(hosts.hosts.size() + 1));

    HeatMap map;
    const auto add_place = [&](std::uint32_t host, std::span<const Rank> senders) {
        for (const Rank sender : senders) for_each_run(matrix.rows[sender], [&](Run run) { by_rank.add(run); });
        for_each_run(by_rank.take(), [&](Run run) {
            auto deal = std::ranges::upper_bound(deals, run.begin, {}, &EvenDeal::end);
            for (; deal != deals.end() && deal->begin < run.end; ++deal) deal->add_overlap(run, by_place);
        });
        map.hosts.push_back({map.size(), map.size() + 1, host});
        map.rows.push_back(by_place.take());
    };
    for (std::uint32_t host = 0; host < hosts.hosts.size(); ++host) add_place(host, hosts.hosts[host].ranks);
    if (!unplaced.empty()) add_place(no_id, unplaced);
    return map;
}

MapTotals map_totals(const HeatMap& map) {
    MapTotals totals;
    std::vector<std::uint64_t> steps(map.size() + 1);
    for_each_distinct_row(map.rows, [&](Row row, std::uint64_t senders) {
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

Distribution map_distribution(const HeatMap& map) {
    DistributionBuilder builder;
    for_each_distinct_row(map.rows, [&](Row row, std::uint64_t senders) { count_cells(row, senders, builder); });
    return builder.take();
}

Distribution shared_distribution(const Profile& profile, std::span<const Pattern> patterns, const HostMap& hosts,
                                 bool by_host) {
    DistributionBuilder builder;
    if (by_host) {
        for (const Pattern& pattern : patterns) {
            for (const std::string& row : member_host_rows(profile, pattern, hosts)) count_cells(row, 1, builder);
        }
        return builder.take();
    }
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
    std::vector<std::uint64_t> cells(std::size_t{window.cells} * window.cells);
    std::span<const std::string> rows = std::span(map.rows).subspan(std::min(window.first_sender, map.size()));
    for (std::size_t x = 0; x < window.cells; ++x) {
        const std::size_t senders = std::min<std::size_t>(window.pairs_per_side, rows.size());
        for_each_distinct_row(rows.first(senders), [&](Row row, std::uint64_t /*count*/) {
            keep_largest(row, window, std::span(cells).subspan(x * window.cells, window.cells));
        });
        rows = rows.subspan(senders);
    }
    return cells;
}

}  // namespace a2ascope
