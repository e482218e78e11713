#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exchange/table.hpp"
#include "measure/world.hpp"

// What tuning needs of MPI beyond a `World`. The same module of `mpi/measure` implements it.

namespace a2ascope::tune {

/// MPI_Alltoall or MPI_Alltoallv of bytes on one communicator, by the library or by one of a2ascope's algorithms.
class Caller {
public:
    virtual ~Caller() = default;
    /// Returns false if a2ascope's algorithm left the call to the library.
    virtual bool call(const Blocks& sent, const Blocks& received) = 0;
};

class Controls {
public:
    virtual ~Controls() = default;

    virtual bool is_open_mpi() const = 0;
    virtual std::string library_file() const = 0;

    /// These three are about MPI_T's control variables that hold a number. The library may lack any of them.
    virtual std::optional<int> read(const std::string& variable) = 0;
    virtual std::string describe(const std::string& variable) = 0;
    virtual bool write(const std::string& variable, int value) = 0;

    /// Whether an MPI_Alltoall of all ranks returns an error, on a communicator that is made now.
    virtual bool alltoall_fails() = 0;
    /// Collective. From now on `auto` follows this table, as under `run`.
    virtual void use_table(const exchange::Table& table) = 0;
    /// `members` are rising world ranks, and all make it. Callers with the same members and `variant` share a
    /// communicator, which follows the variables as they were when the first of them was made.
    virtual std::unique_ptr<Caller> make_caller(Method method, const std::vector<Rank>& members,
                                                const std::string& variant, exchange::Choice own) = 0;
};

/// Collective, as is its end, which comes before the `World`'s. The caller owns the result.
using OpenControls = Controls*();
inline constexpr const char* open_controls_symbol = "a2ascope_open_controls";

}  // namespace a2ascope::tune
