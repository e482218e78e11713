#pragma once

#include <array>
#include <cstddef>

#include "mpi/mpi_api.hpp"

// What the preloaded library and the recorder agree on.

namespace a2ascope {

/// Two entries for each function in the table: its MPI_ and its PMPI_ name.
enum Entry : std::size_t {
#define FUNCTION(name, ...) entry_##name, entry_P##name,
#include "mpi/intercept/functions.def"
    entry_count
};

inline constexpr std::array<const char*, entry_count> entry_names{
#define FUNCTION(name, ...) #name, "P" #name,
#include "mpi/intercept/functions.def"
};

using AnyFunction = void (*)();
using EntryTable = std::array<AnyFunction, entry_count>;

/// The recorder's one export. It takes the functions that come after the preloaded ones, and puts its own in their
/// place. Returns false, changing nothing, if the MPI library is a release that it was not built for.
using Attach = bool(EntryTable& functions, const char* library_version);
inline constexpr const char* attach_symbol = "a2ascope_attach";

}  // namespace a2ascope
