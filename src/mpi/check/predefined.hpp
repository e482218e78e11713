#pragma once

#include <cstdint>
#include <string_view>

#include "mpi/mpi_api.hpp"

namespace a2ascope::check {

/// An application may rename a predefined type, so the library's names do not identify them.
struct PredefinedType {
    MPI_Datatype handle;
    std::string_view name;
    unsigned classes;
    /// Of a pair type.
    MPI_Datatype first = MPI_DATATYPE_NULL;
    MPI_Datatype second = MPI_DATATYPE_NULL;
};

/// Null for one that only this MPI library has.
const PredefinedType* find_predefined(MPI_Datatype handle);

/// An index in `reductions`.
std::uint8_t reduction_of(MPI_Op handle);

}  // namespace a2ascope::check
