#pragma once

#include <string>

#include "model/run_info.hpp"

namespace a2ascope {

/// This process's host, cores, socket and id.
RankInfo describe_process();

/// A name that processes share only if they share memory and clocks. Fit for a file name.
std::string node_name();

/// Of this process.
std::size_t thread_count();

}  // namespace a2ascope
