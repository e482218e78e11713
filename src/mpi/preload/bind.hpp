#pragma once

#include "mpi/intercept/entries.hpp"

namespace a2ascope {

/// The recorder's functions if it fits the MPI library that is loaded, and otherwise, after a warning, the library's.
/// Takes a2ascope out of LD_PRELOAD, so that what the application starts from now on runs without it.
EntryTable bind_functions();

/// Ends the process as the loader would have, for a function that no library defines.
[[noreturn]] void fail_without(Entry entry);

}  // namespace a2ascope
