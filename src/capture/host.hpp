#pragma once

#include <string>

#include "model/run_info.hpp"

namespace a2ascope {

/// This process's host, cores, socket and id.
RankInfo describe_process();

/// A name that processes share only if they share memory and clocks. Fit for a file name.
std::string node_name();

/// A number from /proc/`process`/status, or 0.
std::uint64_t process_status(const std::string& process, const std::string& field);
/// Of this process.
std::size_t thread_count();

/// The contents of a small file under /proc or /sys, or nothing.
std::string read_system_file(const std::string& path);

}  // namespace a2ascope
