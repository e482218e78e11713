#pragma once

#include <cstdint>

#include "mpi/mpi_api.hpp"

namespace a2ascope {

/// What a rank sends, or expects, in a collective: a block for each of `peers`. Arguments that MPI ignores are not in
/// it.
struct Blocks {
    std::uint32_t peers = 0;
    std::uint32_t count_bytes = 0;  ///< The size of each of `counts`: that of int or of MPI_Count.
    const void* counts = nullptr;   ///< Null if every block has `count` elements.
    MPI_Count count = 0;
    const MPI_Datatype* types = nullptr;  ///< Null if every block is of `type`.
    MPI_Datatype type = MPI_DATATYPE_NULL;

    [[gnu::always_inline]] MPI_Count count_of(std::uint32_t peer) const {
        if (counts == nullptr) return count;
        return count_bytes != sizeof(int) ? static_cast<const MPI_Count*>(counts)[peer]
                                          : static_cast<const int*>(counts)[peer];
    }
};

/// One rank's arguments to any collective, in one form.
struct Description {
    Blocks send;
    Blocks receive;
    int root = MPI_PROC_NULL;  ///< As the rank passed it.
};

/// Where a rank keeps what it sends, or receives.
struct Storage {
    const void* address = nullptr;
    const void* displacements = nullptr;
    std::uint32_t displacement_bytes = 0;  ///< The size of each; 0 if the function takes none.
};

/// The arguments that a `Description` leaves out, as they were passed.
struct Operands {
    Storage send;
    Storage receive;
    MPI_Op reduction = MPI_OP_NULL;
};

/// What a communicator means for the arguments of a collective.
struct Shape {
    int rank = 0;
    std::uint32_t local_size = 0;
    std::uint32_t peers = 0;  ///< The size of the remote group, if there is one.
    bool is_inter = false;
    std::uint32_t sources = 0;  ///< In its topology.
    std::uint32_t destinations = 0;
};

}  // namespace a2ascope
