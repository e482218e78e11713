#pragma once

#include <tuple>

#include "model/operation.hpp"
#include "mpi/intercept/description.hpp"

namespace a2ascope {

/// A collective's buffers, displacements and reduction, for all its forms.
template <Collective collective>
A2ASCOPE_INLINE Operands operands_of(auto... arguments) {
    using enum Collective;
    [[maybe_unused]] const std::tuple all(arguments...);
    [[maybe_unused]] const auto placed = [](const void* address, const auto* displacements) {
        return Storage{address, displacements, sizeof *displacements};
    };
    using std::get;
    if constexpr (collective == barrier) {
        return {};
    } else if constexpr (collective == bcast) {
        return {{get<0>(all)}, {get<0>(all)}};
    } else if constexpr (collective == alltoallv || collective == alltoallw || collective == neighbor_alltoallv ||
                         collective == neighbor_alltoallw) {
        return {placed(get<0>(all), get<2>(all)), placed(get<4>(all), get<6>(all))};
    } else if constexpr (collective == allgatherv || collective == gatherv || collective == neighbor_allgatherv) {
        return {{get<0>(all)}, placed(get<3>(all), get<5>(all))};
    } else if constexpr (collective == scatterv) {
        return {placed(get<0>(all), get<2>(all)), {get<4>(all)}};
    } else if constexpr (reduces(collective)) {
        return {{get<0>(all)}, {get<1>(all)}, get<4>(all)};
    } else {
        return {{get<0>(all)}, {get<3>(all)}};
    }
}

}  // namespace a2ascope
