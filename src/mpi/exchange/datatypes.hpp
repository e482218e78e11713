#pragma once

#include <cstdint>

#include "mpi/common/handle_cache.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope::exchange {

struct Datatype {
    std::uint64_t bytes = 0;
    MPI_Aint extent = 0;
    MPI_Aint first_byte = 0;  ///< From an element's address.
    bool usable = false;      ///< It is valid and committed.
    bool dense = true;        ///< Its elements lie in memory just as they travel.
};

/// Asks MPI about each datatype once. MPI may call back until it ends, so the one instance is never destroyed.
class Datatypes {
public:
    static Datatypes& instance();

    /// `quiet` is a communicator that returns its errors.
    [[gnu::always_inline]] Datatype find(MPI_Datatype type, MPI_Comm quiet) {
        const Datatype* known = cache_.find(type);
        return known != nullptr ? *known : ask(type, quiet);
    }

private:
    Datatypes();
    [[gnu::noinline]] Datatype ask(MPI_Datatype type, MPI_Comm quiet);

    HandleCache<MPI_Datatype, Datatype> cache_;
    int key_ = MPI_KEYVAL_INVALID;
};

}  // namespace a2ascope::exchange
