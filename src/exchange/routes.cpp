#include "exchange/routes.hpp"

#include <algorithm>

#include "schedule/schedule.hpp"

namespace a2ascope::exchange {

Routes::Routes(std::span<const std::uint32_t> node_of_rank, std::uint32_t node)
    : ranks_of_node_(*std::max_element(node_of_rank.begin(), node_of_rank.end()) + std::size_t{1}) {
    for (std::uint32_t rank = 0; rank < node_of_rank.size(); ++rank) ranks_of_node_[node_of_rank[rank]].push_back(rank);
    locals_ = ranks_of_node_[node];
    const Schedule schedule({Algorithm::Family::spread_out}, static_cast<std::uint32_t>(ranks_of_node_.size()));
    for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
        add_parcels(node, schedule.send_peer(schedule.step(index), node), index, outgoing_);
        add_parcels(schedule.receive_peer(schedule.step(index), node), node, index, incoming_);
    }
}

void Routes::add_parcels(std::uint32_t from, std::uint32_t to, std::uint32_t step, std::vector<Parcel>& parcels) const {
    const std::span<const std::uint32_t> origins = ranks_of_node_[from];
    const std::span<const std::uint32_t> destinations = ranks_of_node_[to];
    // Between a few large nodes, one rank would copy thousands of blocks while the others have nothing to carry.
    constexpr std::size_t blocks_worth_a_message = 32;
    const std::size_t idle_ranks = std::min(origins.size(), destinations.size()) / (ranks_of_node_.size() - 1);
    const std::size_t parts =
        std::max<std::size_t>(1, std::min(idle_ranks, origins.size() * destinations.size() / blocks_worth_a_message));
    for (std::size_t part = 0; part < parts; ++part) {
        const std::size_t turn = step * parts + part;
        const std::size_t first = part * destinations.size() / parts;
        const std::size_t end = (part + 1) * destinations.size() / parts;
        parcels.push_back({origins[turn % origins.size()], destinations[turn % destinations.size()], origins,
                           destinations.subspan(first, end - first)});
    }
}

}  // namespace a2ascope::exchange
