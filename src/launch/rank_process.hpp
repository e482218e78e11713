#pragma once

#include <cstdint>

// What a process can learn from its launcher without MPI.

namespace a2ascope {

/// The launcher calls this process rank 0, or there is no launcher.
bool is_first_rank();

/// How many ranks the launcher says it started; 1 if it does not say.
std::uint64_t launched_rank_count();

/// Whether what is written to `descriptor` ends on a terminal. A launcher puts pipes or terminals of its own between,
/// so where it runs on this host, its descriptor counts.
bool reaches_terminal(int descriptor);

}  // namespace a2ascope
