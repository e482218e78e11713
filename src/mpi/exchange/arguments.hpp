#pragma once

#include <type_traits>

#include "mpi/mpi_api.hpp"

namespace a2ascope::exchange {

/// What a rank passes for sending, or for receiving.
struct Side {
    const void* buffer;
    MPI_Datatype type;
    MPI_Count count;            ///< Of each block of an Alltoall.
    const void* counts;         ///< Of an Alltoallv, as are
    const void* displacements;  ///< these.
};

/// The arguments of MPI_Alltoall, MPI_Alltoallv or their large-count forms, in MPI's order.
struct Arguments {
    Arguments(const void* from, MPI_Count send_count, MPI_Datatype send_type, void* to, MPI_Count receive_count,
              MPI_Datatype receive_type, MPI_Comm communicator)
        : send{from, send_type, send_count, nullptr, nullptr},
          receive{to, receive_type, receive_count, nullptr, nullptr},
          comm(communicator) {}

    template <class Count, class Displacement>
    Arguments(const void* from, const Count* send_counts, const Displacement* send_displacements,
              MPI_Datatype send_type, void* to, const Count* receive_counts, const Displacement* receive_displacements,
              MPI_Datatype receive_type, MPI_Comm communicator)
        : send{from, send_type, 0, send_counts, send_displacements},
          receive{to, receive_type, 0, receive_counts, receive_displacements},
          comm(communicator),
          uneven(true),
          wide(!std::is_same_v<Count, int>) {}

    Side send;
    Side receive;
    MPI_Comm comm;
    bool uneven = false;  ///< It is an Alltoallv.
    bool wide = false;    ///< The arrays hold MPI_Count and MPI_Aint, not int.
};

}  // namespace a2ascope::exchange
