#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/operation.hpp"

namespace a2ascope {

struct LaunchOptions {
    std::vector<std::string> command;
    std::filesystem::path output;  ///< Empty for a name made from the application's.
    std::string mpi;               ///< Empty to choose.
    std::uint32_t precision_ppm = 0;
    OperationSet operations = OperationSet{}.set();
    bool all_ranks = false;
    std::uint64_t hang_timeout_ns = 0;  ///< 0 unless the checker is on.
    std::string suppressions = {};
    std::string policy = {};  ///< Empty, or an `exchange::Policy` as text.
    bool record = true;
};

/// Turns this process into the application, with the recorder preloaded. An application that cannot be recorded runs
/// all the same, after a warning. If it cannot be started, exits as a shell would, with 126 or 127.
[[noreturn]] void launch(const LaunchOptions& options);

}  // namespace a2ascope
