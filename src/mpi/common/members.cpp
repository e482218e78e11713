#include "mpi/common/members.hpp"

#include <algorithm>
#include <numeric>

#include "model/hash.hpp"
#include "store/codec.hpp"

namespace a2ascope {
namespace {

std::vector<Rank> world_ranks(MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group*), MPI_Group world) {
    MPI_Group group = MPI_GROUP_NULL;
    int size = 0;
    get_group(comm, &group);
    PMPI_Group_size(group, &size);
    std::vector<int> ranks(static_cast<std::size_t>(size));
    std::iota(ranks.begin(), ranks.end(), 0);
    std::vector<int> translated = ranks;
    if (group != world) PMPI_Group_translate_ranks(group, size, ranks.data(), world, translated.data());
    PMPI_Group_free(&group);
    std::vector<Rank> result(ranks.size());
    std::transform(translated.begin(), translated.end(), result.begin(),
                   [](int rank) { return rank < 0 ? no_id : static_cast<Rank>(rank); });
    return result;
}

/// The same on both sides of an intercommunicator: the side with the lowest rank comes first.
Group group_of(std::vector<Rank> first, std::vector<Rank> second) {
    const bool is_inter = !second.empty();
    const bool has_outsiders = std::erase(first, no_id) + std::erase(second, no_id) > 0;
    if (!second.empty() &&
        *std::min_element(second.begin(), second.end()) < *std::min_element(first.begin(), first.end())) {
        first.swap(second);
    }
    const auto first_side = static_cast<std::uint32_t>(is_inter ? first.size() : 0);
    first.insert(first.end(), second.begin(), second.end());
    return {std::move(first), first_side, has_outsiders};
}

}  // namespace

std::shared_ptr<const Members> query_members(MPI_Comm comm, MPI_Group world) {
    int is_inter = 0;
    if (comm == MPI_COMM_NULL || comm == MPI_Comm{} || PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS)
        return nullptr;
    const std::vector<Rank> local = world_ranks(comm, PMPI_Comm_group, world);
    const std::vector<Rank> remote =
        is_inter != 0 ? world_ranks(comm, PMPI_Comm_remote_group, world) : std::vector<Rank>{};
    const Group group = group_of(local, remote);
    const std::vector<Rank> sorted = sorted_ranks(group);
    const auto position_of = [&](Rank rank) {
        const auto position = std::lower_bound(sorted.begin(), sorted.end(), rank) - sorted.begin();
        return rank == no_id ? no_id : static_cast<std::uint32_t>(position);
    };

    auto members = std::make_shared<Members>();
    members->ranks_of_peers = is_inter != 0 ? remote : local;
    Shape& shape = members->shape;
    PMPI_Comm_rank(comm, &shape.rank);
    shape.local_size = static_cast<std::uint32_t>(local.size());
    shape.peers = static_cast<std::uint32_t>(members->ranks_of_peers.size());
    shape.is_inter = is_inter != 0;

    members->peers_at_positions.assign(sorted.size(), no_id);
    for (std::uint32_t peer = 0; peer < shape.peers; ++peer) {
        const std::uint32_t position =
            members->positions_of_peers.emplace_back(position_of(members->ranks_of_peers[peer]));
        if (position != no_id) members->peers_at_positions[position] = peer;
    }
    if (members->ranks_of_peers == sorted) members->peers_at_positions = {};

    ByteWriter blob;
    blob.number(position_of(local[static_cast<std::size_t>(shape.rank)]));
    const std::size_t group_offset = blob.size();
    encode(group, blob);
    members->hash = hash_bytes(blob.view().substr(group_offset));
    members->blob = blob.view();
    members->has_outsiders = group.has_outsiders;
    return members;
}

Group Members::group() const {
    ByteReader in(blob);
    in.number();
    return decode_group(in, max_ranks);
}

Neighbors query_neighbors(MPI_Comm comm, int rank) {
    Neighbors neighbors;
    auto& [sources, destinations, is_cartesian] = neighbors;
    int topology = MPI_UNDEFINED;
    int count = 0;
    PMPI_Topo_test(comm, &topology);
    is_cartesian = topology == MPI_CART;
    if (is_cartesian) {
        PMPI_Cartdim_get(comm, &count);
        for (int dimension = 0; dimension < count; ++dimension) {
            int before = MPI_PROC_NULL;
            int after = MPI_PROC_NULL;
            PMPI_Cart_shift(comm, dimension, 1, &before, &after);
            sources.insert(sources.end(), {before, after});
        }
        destinations = sources;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, rank, &count);
        sources.resize(static_cast<std::size_t>(count));
        if (count > 0) PMPI_Graph_neighbors(comm, rank, count, sources.data());
        destinations = sources;
    } else if (topology == MPI_DIST_GRAPH) {
        int out_count = 0;
        int weighted = 0;
        PMPI_Dist_graph_neighbors_count(comm, &count, &out_count, &weighted);
        // One more, so that no array is null.
        sources.resize(static_cast<std::size_t>(count) + 1);
        destinations.resize(static_cast<std::size_t>(out_count) + 1);
        std::vector<int> weights(sources.size() + destinations.size());
        PMPI_Dist_graph_neighbors(comm, count, sources.data(), weights.data(), out_count, destinations.data(),
                                  weights.data() + sources.size());
        sources.pop_back();
        destinations.pop_back();
    }
    return neighbors;
}

}  // namespace a2ascope
