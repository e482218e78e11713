#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "measure/world.hpp"

namespace a2ascope {

/// Adds a command that all ranks of a job run alike, so that only the first prints its help or a mistake in it.
CLI::App& add_job_command(CLI::App& app, const std::string& name, const std::string& description);
bool is_job_command(const CLI::App* command);

/// The options that every such command has.
struct JobOptions {
    std::string mpi;
    bool progress = false;

    std::vector<CLI::Option*> add_to(CLI::App& command);
    bool shows_progress() const;
};

/// Loads the part of a2ascope for the MPI library called `mpi`, or else for the launcher's, and does `work` as one rank
/// of the job. A failure is printed once. `work` returns the exit status; any but 0 is thrown as `CLI::RuntimeError`.
void run_as_rank(const std::string& mpi, const std::function<int(World&)>& work);

/// For a rank that fails before MPI has started, in a way that rank 0 will too and will explain. Returns `status`.
int leave_message_to_first_rank(int status);

}  // namespace a2ascope
