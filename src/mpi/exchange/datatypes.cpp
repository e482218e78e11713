#include "mpi/exchange/datatypes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace a2ascope::exchange {
namespace {

/// A type without gaps may still order its bytes differently, which packing one element shows. Larger types count as
/// not dense, and lose little by it.
bool packs_unchanged(MPI_Datatype type, MPI_Count bytes, MPI_Comm quiet) {
    std::array<unsigned char, 256> element{};
    std::array<unsigned char, 256> packed{};
    if (bytes > static_cast<MPI_Count>(element.size())) return false;
    std::iota(element.begin(), element.end(), 0);
    int position = 0;
    return PMPI_Pack(element.data(), 1, type, packed.data(), packed.size(), &position, quiet) == MPI_SUCCESS &&
           std::equal(packed.begin(), packed.begin() + bytes, element.begin());
}

}  // namespace

Datatypes& Datatypes::instance() {
    static auto* const datatypes = new Datatypes;
    return *datatypes;
}

Datatypes::Datatypes() {
    const auto forget = [](MPI_Datatype type, int /*key*/, void* /*value*/, void* self) {
        static_cast<Datatypes*>(self)->cache_.remove(type);
        return MPI_SUCCESS;
    };
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &key_, this);
}

Datatype Datatypes::ask(MPI_Datatype type, MPI_Comm quiet) {
    // The functions on datatypes alone would raise their errors in the application.
    char nothing = 0;
    int position = 0;
    if (type == MPI_DATATYPE_NULL || PMPI_Pack(&nothing, 0, type, &nothing, 1, &position, quiet) != MPI_SUCCESS) {
        return {};
    }
    MPI_Count bytes = 0;
    MPI_Count lower_bound = 0;
    MPI_Count extent = 0;
    MPI_Count first = 0;
    MPI_Count span = 0;
    PMPI_Type_get_true_extent_x(type, &first, &span);
    PMPI_Type_size_x(type, &bytes);
    PMPI_Type_get_extent_x(type, &lower_bound, &extent);
    const bool has_no_gaps = first == 0 && span == bytes && extent == bytes;
    const Datatype found{static_cast<std::uint64_t>(bytes), static_cast<MPI_Aint>(extent), static_cast<MPI_Aint>(first),
                         true, bytes == 0 || (has_no_gaps && packs_unchanged(type, bytes, quiet))};
    if (cache_.add(type, found) && PMPI_Type_set_attr(type, key_, nullptr) != MPI_SUCCESS) cache_.remove(type);
    return found;
}

}  // namespace a2ascope::exchange
