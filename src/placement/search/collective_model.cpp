#include "placement/search/collective_model.hpp"

#include <algorithm>
#include <numeric>

namespace a2ascope::search {
namespace {

/// `no_id` for a rank of another job.
std::uint32_t position_in(const Team& team, Rank rank) {
    const auto found = std::ranges::lower_bound(team.ranks, rank);
    return found != team.ranks.end() && *found == rank ? narrow<std::uint32_t>(found - team.ranks.begin()) : no_id;
}

std::uint64_t largest_value(Row row) {
    std::uint64_t largest = 0;
    for_each_run(row, [&](Run run) { largest = std::max(largest, run.value); });
    return largest;
}

/// What `sender`, which stands between `before` and `next`, sends on a route that a model made.
class ModelledRows {
public:
    ModelledRows(const Profile& profile, const Exchange& exchange, std::size_t size)
        : profile_(profile),
          exchange_(exchange),
          sizes_(expand_row(profile.row(exchange.sizes), size)),
          total_(std::reduce(sizes_.begin(), sizes_.end())) {}

    std::span<const Run> row(std::uint32_t before, std::uint32_t sender, std::uint32_t next) {
        runs_.clear();
        const std::uint32_t root = exchange_.root;
        switch (exchange_.route) {
            case Route::ring:
                send(next, 1);
                break;
            case Route::gathering_ring:
                send(next, total_ - sizes_[next]);
                break;
            case Route::scattering_ring:
                send(next, total_ - sizes_[sender]);
                break;
            case Route::chain_from_root:
                if (next != root) send(next, 1);
                break;
            case Route::chain_to_root:
                if (sender != root) send(before, 1);
                break;
            case Route::to_root:
                send(root, sizes_[sender]);
                break;
            case Route::from_root:
                if (sender == root) for_each_run(profile_.row(exchange_.sizes), [&](Run run) { runs_.push_back(run); });
                break;
            case Route::to_neighbours:
                for_each_cell(profile_.row(profile_.matrix(exchange_.matrix).rows[sender]),
                              [&](std::uint32_t receiver, std::uint64_t) { send(receiver, sizes_[sender]); });
                break;
            case Route::from_both_sides:
                send_to_both_sides(before, next);
                break;
            case Route::pattern:
            case Route::point_to_point:
                break;
        }
        return runs_;
    }

private:
    void send(std::uint32_t receiver, std::uint64_t bytes) {
        if (bytes > 0) runs_.push_back({receiver, receiver + 1, bytes});
    }

    void send_to_both_sides(std::uint32_t before, std::uint32_t next) {
        if (before == next) return send(next, sizes_[next]);
        send(before, sizes_[before] / 2);
        send(next, sizes_[next] - sizes_[next] / 2);
        std::ranges::sort(runs_, {}, &Run::begin);
    }

    const Profile& profile_;
    const Exchange& exchange_;
    std::vector<std::uint64_t> sizes_;
    std::uint64_t total_;
    std::vector<Run> runs_;
};

}  // namespace

Team team_of(const Group& group) {
    Team team{sorted_ranks(group), {}};
    for (const Rank rank : group.ranks) team.order.push_back(position_in(team, rank));
    return team;
}

std::vector<MatrixId> neighbours_by_group(const Profile& profile) {
    std::vector<MatrixId> neighbours(profile.groups.size(), no_id);
    for (const CallKind& kind : profile.kinds) {
        if (!kind.operation.is_neighborhood() || kind.partial || kind.unfinished) continue;
        if (neighbours[kind.group] == no_id) neighbours[kind.group] = kind.pattern;
    }
    return neighbours;
}

Exchange model_call(const Profile& profile, const CallKind& kind, const Team& team, MatrixId neighbours) {
    const std::uint64_t size = team.ranks.size();
    const std::uint32_t root = position_in(team, kind.root);
    const auto buffer_bytes = [&] {
        return std::max(largest_value(profile.row(kind.sent)), largest_value(profile.row(kind.received)));
    };
    const auto chain = [&](Route route, std::uint32_t end) {
        return Exchange{.route = route, .root = end == no_id ? team.order.front() : end, .weight = buffer_bytes()};
    };
    const auto star = [&](Route route, RowId sizes) {
        return Exchange{.route = route, .sizes = sizes, .root = root, .weight = root == no_id ? 0U : 1U};
    };
    switch (kind.operation.collective) {
        case Collective::allreduce:
            return {.route = Route::ring, .weight = 2 * (buffer_bytes() - buffer_bytes() / size)};
        case Collective::allgather:
        case Collective::allgatherv:
            return {.route = Route::gathering_ring, .sizes = kind.sent, .weight = 1};
        case Collective::reduce_scatter:
        case Collective::reduce_scatter_block:
            return {.route = Route::scattering_ring, .sizes = kind.received, .weight = 1};
        case Collective::bcast:
        case Collective::scan:
        case Collective::exscan:
            return chain(Route::chain_from_root, root);
        case Collective::reduce:
            return chain(Route::chain_to_root, root);
        case Collective::gather:
        case Collective::gatherv:
            return star(Route::to_root, kind.sent);
        case Collective::scatter:
        case Collective::scatterv:
            return star(Route::from_root, kind.received);
        case Collective::neighbor_allgather:
        case Collective::neighbor_allgatherv:
            if (neighbours == no_id) return {.route = Route::from_both_sides, .sizes = kind.received, .weight = 1};
            return {.route = Route::to_neighbours, .matrix = neighbours, .sizes = kind.sent, .weight = 1};
        default:
            return {};
    }
}

void visit_modelled(const Profile& profile, const Exchange& exchange, const Team& team, const VisitSenders& visit) {
    const std::vector<std::uint32_t>& order = team.order;
    ModelledRows rows(profile, exchange, order.size());
    std::uint32_t before = order.back();
    for (std::size_t index = 0; index < order.size(); before = order[index++]) {
        const std::span<const Run> runs =
            rows.row(before, order[index], order[index + 1 < order.size() ? index + 1 : 0]);
        if (!runs.empty()) visit({&order[index], 1}, runs);
    }
}

}  // namespace a2ascope::search
