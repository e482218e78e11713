#pragma once

#include <vector>

#include "model/error.hpp"
#include "model/run_info.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

/// Collective over `members`, which are world ranks.
inline MPI_Comm new_communicator(const std::vector<Rank>& members) {
    const std::vector<int> ranks(members.begin(), members.end());
    MPI_Group everyone = MPI_GROUP_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Group_incl(everyone, narrow<int>(ranks.size()), ranks.data(), &group);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 1, &comm);
    MPI_Group_free(&group);
    MPI_Group_free(&everyone);
    return comm;
}

}  // namespace a2ascope
