#pragma once

#include "mpi/mpi_api.hpp"

namespace a2ascope::exchange {

/// An error of MPI's, on its way to the application's error handler.
struct Failure {
    int error;
};

inline void require(int error) {
    if (error != MPI_SUCCESS) [[unlikely]]
        throw Failure{error};
}

}  // namespace a2ascope::exchange
