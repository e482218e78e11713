#pragma once

#include <atomic>

#include "exchange/policy.hpp"
#include "mpi/common/caller_filter.hpp"
#include "mpi/exchange/server.hpp"

namespace a2ascope {

/// All that `run --algorithm` works with.
struct Serving {
    /// Collective, as is its end.
    Serving(MPI_Comm everyone, const exchange::Policy& policy)
        : algorithm(policy.algorithm), server(everyone, {policy.table}) {}

    Algorithm algorithm;
    exchange::Server server;
    CallerFilter callers;
};

/// Null unless all ranks have asked for the same algorithm.
inline std::atomic<Serving*> current_serving{nullptr};

}  // namespace a2ascope
