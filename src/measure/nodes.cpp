#include "measure/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/world_matrix.hpp"
#include "present/quantities.hpp"

namespace a2ascope {

HostMap consecutive_nodes(std::uint32_t rank_count, std::uint64_t count) {
    if (rank_count % count != 0) {
        throw Error(
            fmt::format("{0} cannot be split into {1} equal nodes; start a multiple of {1} ranks, as in: "
                        "mpirun -np {2} a2ascope bench --nodes {1} ...",
                        format_count(rank_count, "rank"), count, 2 * count));
    }
    std::vector<std::string> names(rank_count);
    for (Rank rank = 0; rank < rank_count; ++rank) names[rank] = fmt::format("node {}", rank / (rank_count / count));
    return map_hosts(names);
}

void NodeTraffic::add(const NodeTraffic& other, std::uint64_t times) {
    bytes += other.bytes * times;
    off_node_bytes += other.off_node_bytes * times;
    busiest_node_bytes += other.busiest_node_bytes * times;
    by_node.resize(other.by_node.size());
    for (std::size_t node = 0; node < by_node.size(); ++node) {
        by_node[node].on_node_bytes += other.by_node[node].on_node_bytes * times;
        by_node[node].sent_off_node_bytes += other.by_node[node].sent_off_node_bytes * times;
        by_node[node].received_off_node_bytes += other.by_node[node].received_off_node_bytes * times;
    }
}

NodeTraffic traffic_of(const Step& step, const HostMap& nodes) {
    NodeTraffic traffic{.by_node = std::vector<HostTraffic>(nodes.hosts.size())};
    for (const auto& exchange : step.exchanges) {
        const auto node_of = [&](std::size_t position) -> HostTraffic& {
            return traffic.by_node[nodes.host_of_rank[exchange->ranks[position]]];
        };
        for (std::size_t sender = 0; sender < exchange->rows.size(); ++sender) {
            HostTraffic& from = node_of(sender);
            for_each_cell(exchange->rows[sender], [&](std::uint32_t receiver, std::uint64_t bytes) {
                HostTraffic& to = node_of(receiver);
                if (&from == &to) {
                    from.on_node_bytes += bytes;
                } else {
                    from.sent_off_node_bytes += bytes;
                    to.received_off_node_bytes += bytes;
                }
            });
        }
    }
    for (const HostTraffic& node : traffic.by_node) {
        traffic.bytes += node.on_node_bytes + node.sent_off_node_bytes;
        traffic.off_node_bytes += node.sent_off_node_bytes;
        traffic.busiest_node_bytes = std::max(traffic.busiest_node_bytes, node.link_bytes());
    }
    return traffic;
}

}  // namespace a2ascope
