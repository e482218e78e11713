#pragma once

#include "mpi/intercept/entries.hpp"

namespace a2ascope {

/// What comes after the preloaded library's functions.
inline EntryTable next_functions;

}  // namespace a2ascope

/// A function of the table, past a2ascope's own entry for it.
#define LIBRARY(name) (reinterpret_cast<decltype(&(name))>(next_functions[entry_##name]))
