#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/profile.hpp"
#include "mpi/intercept/description.hpp"

namespace a2ascope {

/// Who is in a communicator. A *peer* is a rank as its calls name it: one of the remote group, if it has one.
struct Members {
    Shape shape;                       ///< Without the topology, which a communicator with the same members may lack.
    std::vector<Rank> ranks_of_peers;  ///< World ranks; `no_id` for a process of another job.
    std::vector<std::uint32_t> positions_of_peers;  ///< `no_id` likewise.
    std::vector<std::uint32_t> peers_at_positions;  ///< Empty if every peer's position is its rank.
    std::uint64_t hash = 0;                         ///< The same on every member.
    std::string blob;                               ///< For `BlobKind::members`.
    bool has_outsiders = false;

    Group group() const;
};

/// Null if `comm` is not valid.
std::shared_ptr<const Members> query_members(MPI_Comm comm, MPI_Group world);

/// Peers in the order of a neighbourhood collective's blocks. May repeat, and may be MPI_PROC_NULL.
struct Neighbors {
    std::vector<int> sources;
    std::vector<int> destinations;
    bool is_cartesian = false;
};

Neighbors query_neighbors(MPI_Comm comm, int rank);

}  // namespace a2ascope
