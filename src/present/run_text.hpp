#pragma once

#include <string>
#include <vector>

#include "analysis/timing.hpp"

namespace a2ascope {

/// For reading, not for a shell.
std::string command_line(const std::vector<std::string>& words);

/// "MPI_Alltoall, MPI_Bcast".
std::string operation_list(const OperationSet& operations);

/// How far waiting times can be trusted.
std::string clock_sentence(const ClockQuality& clock);

}  // namespace a2ascope
