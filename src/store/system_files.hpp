#pragma once

#include <string>
#include <vector>

// What Linux tells through /proc and /sys. A process is named as it is there: by its id, or as "self".

namespace a2ascope {

/// The contents of a small file, or nothing.
std::string read_system_file(const std::string& path);

/// A field of a process's status, such as "Threads". Empty if the process is gone.
std::string process_status(const std::string& process, const std::string& field);

std::vector<std::string> command_of(const std::string& process);

/// This process's parent, that one's parent, and so on.
std::vector<std::string> ancestor_processes();

}  // namespace a2ascope
