#include "model/operation.hpp"

#include <algorithm>
#include <array>

#include "model/ascii.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, Operation::count / 3> collective_names{"alltoall",
                                                                              "alltoallv",
                                                                              "alltoallw",
                                                                              "neighbor_alltoall",
                                                                              "neighbor_alltoallv",
                                                                              "neighbor_alltoallw",
                                                                              "neighbor_allgather",
                                                                              "neighbor_allgatherv",
                                                                              "allgather",
                                                                              "allgatherv",
                                                                              "allreduce",
                                                                              "barrier",
                                                                              "bcast",
                                                                              "exscan",
                                                                              "gather",
                                                                              "gatherv",
                                                                              "reduce",
                                                                              "reduce_scatter",
                                                                              "reduce_scatter_block",
                                                                              "scan",
                                                                              "scatter",
                                                                              "scatterv"};

/// Lower case, without the spaces around it, the `MPI_` and the `_c`.
std::string bare_name(std::string_view name) {
    std::string bare = lower_case(trimmed(name));
    if (bare.starts_with("mpi_") || bare.starts_with("mpix_")) bare.erase(0, bare.find('_') + 1);
    if (bare.ends_with("_c")) bare.resize(bare.size() - 2);
    return bare;
}

}  // namespace

std::string Operation::name() const {
    std::string name = form == Form::nonblocking ? "i" : "";
    name += collective_names[static_cast<std::size_t>(collective)];
    if (form == Form::persistent) name += "_init";
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return name.insert(0, "MPI_");
}

Operation parse_operation(std::string_view name) {
    const std::string wanted = bare_name(name);
    for (std::uint32_t index = 0; index < Operation::count; ++index) {
        if (bare_name(Operation::from_index(index).name()) == wanted) return Operation::from_index(index);
    }
    throw Error("'" + std::string(name) +
                "' is not an MPI collective; names look like MPI_Alltoallv, MPI_Iallreduce or MPI_Bcast_init");
}

OperationSet parse_operations(std::string_view list) {
    OperationSet operations;
    while (!list.empty()) {
        const std::string_view name = list.substr(0, list.find_first_of(", \t\r\n"));
        list.remove_prefix(std::min(list.size(), name.size() + 1));
        if (bare_name(name) == "all-to-all") {
            for (std::uint32_t index = 0; Operation::from_index(index).is_all_to_all(); ++index) operations.set(index);
        } else if (!name.empty()) {
            operations.set(parse_operation(name).index());
        }
    }
    if (operations.none()) throw Error("the list of operations is empty");
    return operations;
}

}  // namespace a2ascope
