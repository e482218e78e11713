#pragma once

#include <memory>

#include "check/datatype.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope::check {

/// Asks the MPI library how a valid type was built.
std::shared_ptr<const Datatype> read_datatype(MPI_Datatype handle);

struct Envelope {
    MPI_Count integers = 0;
    MPI_Count addresses = 0;
    MPI_Count large_counts = 0;
    MPI_Count types = 0;
    int combiner = MPI_COMBINER_NAMED;

    explicit Envelope(MPI_Datatype handle);

    bool is_predefined() const {
        return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
               combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
    }
};

}  // namespace a2ascope::check
