#pragma once

#include <functional>
#include <string>

#include "measure/world.hpp"

namespace a2ascope {

/// Loads the part of a2ascope for the MPI library called `mpi`, or else for the launcher's, and does `work` as one rank
/// of the job. A failure is printed once. Throws `CLI::RuntimeError` unless the exit status, which `work` returns, is
/// 0.
void run_as_rank(const std::string& mpi, const std::function<int(World&)>& work);

/// For a rank that fails before MPI has started, in a way that rank 0 will too and will explain. Returns `status`.
int leave_message_to_first_rank(int status);

}  // namespace a2ascope
