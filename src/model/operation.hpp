#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace a2ascope {

/// Profiles store these numbers: add new ones at the end.
enum class Collective : std::uint8_t {
    alltoall,
    alltoallv,
    alltoallw,
    neighbor_alltoall,
    neighbor_alltoallv,
    neighbor_alltoallw,
    neighbor_allgather,
    neighbor_allgatherv,
    allgather,
    allgatherv,
    allreduce,
    barrier,
    bcast,
    exscan,
    gather,
    gatherv,
    reduce,
    reduce_scatter,
    reduce_scatter_block,
    scan,
    scatter,
    scatterv,
};

constexpr bool reduces(Collective collective) {
    return collective == Collective::allreduce || collective == Collective::exscan ||
           (collective >= Collective::reduce && collective <= Collective::scan);
}

enum class Form : std::uint8_t { blocking, nonblocking, persistent };

/// An MPI function as reports name it. A large-count function (`_c`) is the same operation as its `int` twin.
struct Operation {
    Collective collective = Collective::alltoall;
    Form form = Form::blocking;

    static constexpr std::uint32_t count = 3 * (static_cast<std::uint32_t>(Collective::scatterv) + 1);

    constexpr std::uint32_t index() const {
        return 3 * static_cast<std::uint32_t>(collective) + static_cast<std::uint32_t>(form);
    }
    static constexpr Operation from_index(std::uint32_t index) {
        return {static_cast<Collective>(index / 3), static_cast<Form>(index % 3)};
    }
    /// The all-to-all family: the operations whose calls have a pattern.
    constexpr bool is_all_to_all() const { return collective <= Collective::neighbor_alltoallw; }
    constexpr bool is_neighborhood() const {
        return collective >= Collective::neighbor_alltoall && collective <= Collective::neighbor_allgatherv;
    }
    /// "MPI_Alltoallv", "MPI_Ialltoallv" or "MPI_Alltoallv_init".
    std::string name() const;

    friend constexpr bool operator==(Operation, Operation) = default;
};

/// Indexed by `Operation::index`.
using OperationSet = std::bitset<Operation::count>;

/// Reads a name in any case, with or without `MPI_` and `_c`. Throws `Error` for an unknown one.
Operation parse_operation(std::string_view name);

/// Reads names between commas or spaces. `all-to-all` stands for the whole family.
OperationSet parse_operations(std::string_view list);

}  // namespace a2ascope
