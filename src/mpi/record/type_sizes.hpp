#pragma once

#include <cstdint>

#include "mpi/common/handle_cache.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

/// The bytes of data in each datatype. An attribute tells it when a type is freed, as the handle is soon used again.
class TypeSizes {
public:
    TypeSizes();

    /// 0 for a type that is not valid.
    [[gnu::always_inline]] std::uint64_t of(MPI_Datatype type) {
        const std::uint64_t* size = cache_.find(type);
        return size != nullptr ? *size : ask(type);
    }

private:
    [[gnu::noinline]] std::uint64_t ask(MPI_Datatype type);

    HandleCache<MPI_Datatype, std::uint64_t> cache_;
    int key_ = MPI_KEYVAL_INVALID;
};

}  // namespace a2ascope
