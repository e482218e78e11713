#include "mpi/check/predefined.hpp"

#include <algorithm>

#include "check/call.hpp"

namespace a2ascope::check {

const PredefinedType* find_predefined(MPI_Datatype handle) {
    using namespace type_class;
    // clang-format off
#define TYPE(name, ...) PredefinedType{MPI_##name, "MPI_" #name, __VA_ARGS__}
    static const std::array types{
        TYPE(CHAR, none), TYPE(WCHAR, none), TYPE(CHARACTER, none), TYPE(PACKED, none), TYPE(BYTE, byte),
        TYPE(SIGNED_CHAR, c_integer), TYPE(SHORT, c_integer), TYPE(INT, c_integer), TYPE(LONG, c_integer),
        TYPE(LONG_LONG, c_integer), TYPE(UNSIGNED_CHAR, c_integer), TYPE(UNSIGNED_SHORT, c_integer),
        TYPE(UNSIGNED, c_integer), TYPE(UNSIGNED_LONG, c_integer), TYPE(UNSIGNED_LONG_LONG, c_integer),
        TYPE(INT8_T, c_integer), TYPE(INT16_T, c_integer), TYPE(INT32_T, c_integer), TYPE(INT64_T, c_integer),
        TYPE(UINT8_T, c_integer), TYPE(UINT16_T, c_integer), TYPE(UINT32_T, c_integer), TYPE(UINT64_T, c_integer),
        TYPE(INTEGER, other_integer), TYPE(AINT, other_integer), TYPE(OFFSET, other_integer),
        TYPE(COUNT, other_integer),
        TYPE(FLOAT, floating), TYPE(DOUBLE, floating), TYPE(LONG_DOUBLE, floating), TYPE(REAL, floating),
        TYPE(DOUBLE_PRECISION, floating),
        TYPE(LOGICAL, logical), TYPE(C_BOOL, logical), TYPE(CXX_BOOL, logical),
        TYPE(COMPLEX, complex), TYPE(DOUBLE_COMPLEX, complex), TYPE(C_FLOAT_COMPLEX, complex),
        PredefinedType{MPI_C_COMPLEX, "MPI_C_FLOAT_COMPLEX", complex},
        TYPE(C_DOUBLE_COMPLEX, complex), TYPE(C_LONG_DOUBLE_COMPLEX, complex), TYPE(CXX_FLOAT_COMPLEX, complex),
        TYPE(CXX_DOUBLE_COMPLEX, complex), TYPE(CXX_LONG_DOUBLE_COMPLEX, complex),
        TYPE(FLOAT_INT, pair, MPI_FLOAT, MPI_INT), TYPE(DOUBLE_INT, pair, MPI_DOUBLE, MPI_INT),
        TYPE(LONG_INT, pair, MPI_LONG, MPI_INT), TYPE(SHORT_INT, pair, MPI_SHORT, MPI_INT),
        TYPE(LONG_DOUBLE_INT, pair, MPI_LONG_DOUBLE, MPI_INT), TYPE(2INT, pair, MPI_INT, MPI_INT),
        TYPE(2REAL, pair, MPI_REAL, MPI_REAL), TYPE(2INTEGER, pair, MPI_INTEGER, MPI_INTEGER),
        TYPE(2DOUBLE_PRECISION, pair, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION)};
#undef TYPE
    // clang-format on
    const auto* found = std::ranges::find(types, handle, &PredefinedType::handle);
    return found != types.end() ? found : nullptr;
}

std::uint8_t reduction_of(MPI_Op handle) {
    static const std::array<MPI_Op, reductions.size() - user_reduction - 1> handles{
        MPI_SUM,  MPI_MAX, MPI_MIN,  MPI_PROD,   MPI_LAND,   MPI_LOR,     MPI_LXOR,
        MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE, MPI_NO_OP};
    const auto* found = std::ranges::find(handles, handle);
    return found != handles.end() ? static_cast<std::uint8_t>(user_reduction + 1 + (found - handles.begin()))
                                  : user_reduction;
}

}  // namespace a2ascope::check
