#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace a2ascope {

struct AllocatedHost {
    std::string name;
    std::uint32_t slots = 0;  ///< Under Slurm, CPUs. 0 if a host file does not say.
    std::uint32_t tasks = 0;  ///< How many ranks Slurm was asked to put there; 0 if unknown.

    friend bool operator==(const AllocatedHost&, const AllocatedHost&) = default;
};

/// The hosts that the next run may use.
struct Allocation {
    enum class Source : std::uint8_t { recorded, host_file, slurm };
    Source source = Source::host_file;
    std::vector<AllocatedHost> hosts;  ///< Each once.
};

/// The value of an environment variable, or "".
using Environment = std::function<std::string(const char*)>;

/// Reads the host files of Open MPI, MPICH, Intel MPI and batch systems. `label` names the file in an `Error`.
Allocation parse_host_file(std::string_view text, std::string_view label);
/// `path` may be a pipe.
Allocation read_host_file(const std::filesystem::path& path);

/// Nothing outside a Slurm job.
std::optional<Allocation> slurm_allocation(const Environment& environment);

}  // namespace a2ascope
