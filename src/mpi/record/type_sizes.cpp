#include "mpi/record/type_sizes.hpp"

namespace a2ascope {

TypeSizes::TypeSizes() {
    const auto forget = [](MPI_Datatype type, int /*key*/, void* /*value*/, void* self) {
        static_cast<TypeSizes*>(self)->cache_.remove(type);
        return MPI_SUCCESS;
    };
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &key_, this);
}

std::uint64_t TypeSizes::ask(MPI_Datatype type) {
    MPI_Count size = 0;
    if (type == MPI_DATATYPE_NULL || type == MPI_Datatype{}) return 0;
    if (PMPI_Type_size_x(type, &size) != MPI_SUCCESS || size < 0) return 0;
    const auto bytes = static_cast<std::uint64_t>(size);
    if (cache_.add(type, bytes) && PMPI_Type_set_attr(type, key_, nullptr) != MPI_SUCCESS) cache_.remove(type);
    return bytes;
}

}  // namespace a2ascope
