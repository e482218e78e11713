#include "placement/search/traffic.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "placement/search/collective_model.hpp"

namespace a2ascope::search {

Traffic::Traffic(const Profile& profile, const TrafficChoice& choice) : profile_(profile) {
    const Selection selection(profile, choice.operations);
    add_patterns(selection);
    add_other_collectives(selection);
    if (choice.point_to_point) add_point_to_point();
    if (!std::ranges::is_sorted(exchanges_, {}, &Exchange::team)) {
        std::ranges::stable_sort(exchanges_, {}, &Exchange::team);
    }
}

void Traffic::add_patterns(const Selection& selection) {
    std::vector<std::uint32_t> exchange_of_matrix(profile_.matrix_count(), no_id);
    std::unordered_map<std::uint32_t, std::uint32_t> team_of_rank_set;
    for (const KindId id : selection.kinds()) {
        const MatrixId matrix = profile_.kinds[id].pattern;
        if (matrix == no_id || selection.bytes_per_call(id) == 0) continue;
        if (exchange_of_matrix[matrix] == no_id) {
            const auto [team, is_new] = team_of_rank_set.try_emplace(profile_.rank_set_of(matrix), teams_.size());
            const std::span<const Rank> ranks = profile_.matrix(matrix).ranks;
            if (is_new) teams_.push_back({{ranks.begin(), ranks.end()}, {}});
            exchange_of_matrix[matrix] = narrow<std::uint32_t>(exchanges_.size());
            exchanges_.push_back({.team = team->second, .matrix = matrix});
        }
        Exchange& exchange = exchanges_[exchange_of_matrix[matrix]];
        exchange.weight += selection.usage(id).calls;
        exchange.bytes += selection.usage(id).bytes;
    }
}

void Traffic::add_other_collectives(const Selection& selection) {
    const std::vector<MatrixId> neighbours = neighbours_by_group(profile_);
    std::vector<std::uint32_t> team_of_group(profile_.groups.size(), no_id);
    std::map<std::tuple<std::uint32_t, Route, MatrixId, RowId, std::uint32_t>, std::uint64_t> weights;
    for (const KindId id : selection.kinds()) {
        const CallKind& kind = profile_.kinds[id];
        if (kind.operation.is_all_to_all() || profile_.groups[kind.group].ranks.size() < 2) continue;
        std::uint32_t& team = team_of_group[kind.group];
        if (team == no_id) {
            team = narrow<std::uint32_t>(teams_.size());
            teams_.push_back(team_of(profile_.groups[kind.group]));
        }
        const Exchange call = model_call(profile_, kind, teams_[team], neighbours[kind.group]);
        if (call.weight == 0) continue;
        weights[{team, call.route, call.matrix, call.sizes, call.root}] += call.weight * selection.usage(id).calls;
    }
    for (const auto& [key, weight] : weights) {
        const auto& [team, route, matrix, sizes, root] = key;
        add_counted({team, route, matrix, sizes, root, weight});
    }
}

void Traffic::add_point_to_point() {
    teams_.push_back({std::vector<Rank>(rank_count()), {}});
    std::iota(teams_.back().ranks.begin(), teams_.back().ranks.end(), 0);
    add_counted({.team = narrow<std::uint32_t>(teams_.size() - 1), .route = Route::point_to_point, .weight = 1});
}

void Traffic::add_counted(Exchange exchange) {
    for_each_sender(exchange, [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
        for (const Run& run : runs) exchange.bytes += exchange.weight * senders.size() * run.length() * run.value;
    });
    if (exchange.bytes > 0) exchanges_.push_back(exchange);
}

void Traffic::for_each_sender(const Exchange& exchange, const VisitSenders& visit) const {
    if (exchange.route == Route::pattern) {
        visit_rows(profile_.matrix(exchange.matrix).rows, visit);
    } else if (exchange.route == Route::point_to_point) {
        std::vector<RowId> rows;
        rows.reserve(profile_.point_to_point.size());
        for (const PointToPoint& sender : profile_.point_to_point) rows.push_back(sender.bytes);
        visit_rows(rows, visit);
    } else {
        visit_modelled(profile_, exchange, teams_[exchange.team], visit);
    }
}

void Traffic::visit_rows(std::span<const RowId> rows, const VisitSenders& visit) const {
    senders_.clear();
    for (std::uint32_t sender = 0; sender < rows.size(); ++sender) {
        if (rows[sender] != empty_row) senders_.push_back(sender);
    }
    // Senders that share a long row are brought together, so that it is decoded once.
    constexpr std::size_t long_row_bytes = 128;
    if (!senders_.empty() && profile_.row(rows[senders_[senders_.size() / 2]]).size() >= long_row_bytes) {
        std::ranges::stable_sort(senders_, {}, [&](std::uint32_t sender) { return rows[sender]; });
    }
    for (auto first = senders_.begin(); first != senders_.end();) {
        const RowId row = rows[*first];
        const auto last = std::find_if(first, senders_.end(), [&](std::uint32_t other) { return rows[other] != row; });
        const Row encoded = profile_.row(row);
        if (runs_.size() < encoded.size()) runs_.resize(encoded.size());
        Run* end = runs_.data();
        for_each_run(encoded, [&](Run run) { *end++ = run; });
        visit({first, last}, {runs_.data(), end});
        first = last;
    }
}

}  // namespace a2ascope::search
