#pragma once

#include "mpi/exchange/call.hpp"
#include "schedule/schedule.hpp"

namespace a2ascope::exchange {

/// Runs a schedule in which every message is one block, from the application's buffer to the application's buffer.
/// Only a call in place needs memory and so can be declined, on all ranks alike. Returns whether it was served.
[[gnu::noinline]] bool run_directly(const Schedule& schedule, const Call& call, Peers& peers);

}  // namespace a2ascope::exchange
