#include "placement/search/score.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "analysis/count_within.hpp"

namespace a2ascope::search {
namespace {

/// Which positions of a team share a place, be that a node or a socket.
class Places {
public:
    struct Place {
        std::uint32_t id = 0;
        std::span<const std::uint32_t> positions;  ///< Rising.
    };

    explicit Places(std::vector<std::uint32_t> id_of_rank) : id_of_rank_(std::move(id_of_rank)) {}

    void seat(std::span<const Rank> ranks) {
        const auto id_of = [&](std::uint32_t position) { return id_of_rank_[ranks[position]]; };
        positions_.resize(ranks.size());
        std::iota(positions_.begin(), positions_.end(), 0);
        std::ranges::stable_sort(positions_, {}, id_of);
        index_of_position_.resize(ranks.size());
        places_.clear();
        for (const std::uint32_t& position : positions_) {
            if (places_.empty() || places_.back().id != id_of(position)) places_.push_back({id_of(position), {}});
            const std::size_t earlier = places_.back().positions.size();
            places_.back().positions = {&position - earlier, earlier + 1};
            index_of_position_[position] = static_cast<std::uint32_t>(places_.size() - 1);
        }
    }

    std::span<const Place> places() const { return places_; }
    std::uint32_t index_of(std::uint32_t position) const { return index_of_position_[position]; }

    /// How much of `runs` goes to one place.
    std::uint64_t bytes_to(std::uint32_t index, std::span<const Run> runs) const {
        const std::span<const std::uint32_t> local = places_[index].positions;
        std::uint64_t bytes = 0;
        if (runs.size() > 8 * local.size()) {
            for (const std::uint32_t position : local) bytes += value_at(runs, position);
            return bytes;
        }
        for (const Run& run : runs) {
            const bool begins_there = index_of_position_[run.begin] == index;
            bytes += run.value * (run.length() == 1 ? std::uint64_t{begins_there} : count_within(local, run));
        }
        return bytes;
    }

private:
    std::vector<std::uint32_t> id_of_rank_;
    std::vector<std::uint32_t> positions_;
    std::vector<std::uint32_t> index_of_position_;
    std::vector<Place> places_;
};

/// Adds up the cost of one layout.
class Tally {
public:
    Tally(const std::vector<Node>& nodes, const Layout& layout)
        : nodes_(layout.node_of_rank), side_by_side_(nodes.size()) {
        cost_.loads.resize(nodes.size());
        for (const std::uint32_t node : layout.node_of_rank) ++cost_.loads[node].ranks;

        std::vector<std::uint32_t> first_socket{0};
        for (const Node& node : nodes) {
            first_socket.push_back(first_socket.back() + narrow<std::uint32_t>(node.socket_slots.size()));
        }
        if (std::ranges::none_of(nodes, [](const Node& node) { return node.socket_slots.size() > 1; })) return;
        std::vector<std::uint32_t> socket_of_rank;
        for (Rank rank = 0; rank < layout.node_of_rank.size(); ++rank) {
            const std::uint32_t node = layout.node_of_rank[rank];
            socket_of_rank.push_back(first_socket[node] + socket_of_slot(nodes[node], layout.slot_of_rank[rank]));
        }
        sockets_.emplace(std::move(socket_of_rank));
    }

    void seat(std::span<const Rank> ranks) {
        nodes_.seat(ranks);
        if (sockets_) sockets_->seat(ranks);
        on_node_.assign(nodes_.places().size(), 0);
    }

    void add(std::span<const std::uint32_t> senders, std::span<const Run> runs) {
        for (const std::uint32_t sender : senders) {
            const std::uint64_t bytes = nodes_.bytes_to(nodes_.index_of(sender), runs);
            on_node_[nodes_.index_of(sender)] += bytes;
            if (sockets_ && bytes > 0) cross_socket_ += bytes - sockets_->bytes_to(sockets_->index_of(sender), runs);
        }
    }

    /// Ends an exchange, given what each position sent and received in it.
    void close(const Exchange& exchange, bool runs_beside_others, std::span<const std::uint64_t> sent,
               std::span<const std::uint64_t> received) {
        std::uint64_t busiest = 0;
        for (std::size_t index = 0; index < on_node_.size(); ++index) {
            const Places::Place& node = nodes_.places()[index];
            HostTraffic load{.on_node_bytes = std::exchange(on_node_[index], 0) * exchange.weight};
            for (const std::uint32_t position : node.positions) {
                load.sent_off_node_bytes += sent[position];
                load.received_off_node_bytes += received[position];
            }
            load.sent_off_node_bytes = load.sent_off_node_bytes * exchange.weight - load.on_node_bytes;
            load.received_off_node_bytes = load.received_off_node_bytes * exchange.weight - load.on_node_bytes;
            busiest = std::max(busiest, load.link_bytes());
            add_load(cost_.loads[node.id], load);
            if (runs_beside_others) add_load(side_by_side_[node.id], load);
        }
        cost_.cross_socket_bytes += std::exchange(cross_socket_, 0) * exchange.weight;
        cost_.bottleneck_bytes += busiest;
        if (!runs_beside_others) cost_.side_by_side_bytes += busiest;
        (exchange.route == Route::pattern          ? cost_.all_to_all_bytes
         : exchange.route == Route::point_to_point ? cost_.point_to_point_bytes
                                                   : cost_.other_collective_bytes) += busiest;
    }

    LayoutCost finish() {
        std::uint64_t busiest = 0;
        for (const HostTraffic& load : side_by_side_) busiest = std::max(busiest, load.link_bytes());
        cost_.side_by_side_bytes += busiest;
        for (const NodeLoad& load : cost_.loads) cost_.off_node_bytes += load.sent_off_node_bytes;
        return std::move(cost_);
    }

private:
    static void add_load(HostTraffic& sum, const HostTraffic& load) {
        sum.on_node_bytes += load.on_node_bytes;
        sum.sent_off_node_bytes += load.sent_off_node_bytes;
        sum.received_off_node_bytes += load.received_off_node_bytes;
    }

    Places nodes_;
    std::optional<Places> sockets_;
    std::vector<std::uint64_t> on_node_;  // In the open exchange, by index in `nodes_`.
    std::uint64_t cross_socket_ = 0;
    std::vector<HostTraffic> side_by_side_;
    LayoutCost cost_;
};

}  // namespace

Scores score(const Traffic& traffic, const std::vector<Node>& nodes, std::span<const Layout> layouts) {
    std::vector<Tally> tallies;
    for (const Layout& layout : layouts) tallies.emplace_back(nodes, layout);

    std::vector<std::uint64_t> sent;
    std::vector<std::uint64_t> received;  // As steps from one position to the next, until an exchange is read.
    const VisitSenders add = [&](std::span<const std::uint32_t> senders, std::span<const Run> runs) {
        std::uint64_t row_bytes = 0;
        for (const Run& run : runs) {
            row_bytes += run.value * run.length();
            received[run.begin] += run.value * senders.size();
            received[run.end] -= run.value * senders.size();
        }
        for (const std::uint32_t sender : senders) sent[sender] = row_bytes;
        for (Tally& tally : tallies) tally.add(senders, runs);
    };

    Scores scores{{}, std::vector<std::uint64_t>(traffic.rank_count())};
    std::uint32_t seated_team = no_id;
    for (const Exchange& exchange : traffic.exchanges()) {
        const std::span<const Rank> ranks = traffic.ranks_of(exchange);
        if (std::exchange(seated_team, exchange.team) != exchange.team) {
            for (Tally& tally : tallies) tally.seat(ranks);
        }
        sent.assign(ranks.size(), 0);
        received.assign(ranks.size() + 1, 0);
        traffic.for_each_sender(exchange, add);
        std::partial_sum(received.begin(), received.end(), received.begin());
        for (Tally& tally : tallies) tally.close(exchange, traffic.runs_beside_others(exchange), sent, received);
        for (std::size_t position = 0; position < ranks.size(); ++position) {
            scores.rank_volumes[ranks[position]] += (sent[position] + received[position]) * exchange.weight;
        }
    }
    for (Tally& tally : tallies) scores.costs.push_back(tally.finish());
    return scores;
}

std::uint32_t socket_of_slot(const Node& node, std::uint32_t slot) {
    std::uint32_t socket = 0;
    while (socket + 1 < node.socket_slots.size() && slot >= node.socket_slots[socket]) {
        slot -= node.socket_slots[socket++];
    }
    return socket;
}

}  // namespace a2ascope::search
