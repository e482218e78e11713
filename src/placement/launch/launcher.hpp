#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "placement/launch/allocation.hpp"

namespace a2ascope {

enum class Launcher : std::uint8_t { openmpi4, openmpi5, slurm, mpich, mpich5, intel, cray };

std::map<std::string, Launcher> launchers();
std::string launcher_name(Launcher launcher);
/// What `--launcher` takes: those names, `srun` and `openmpi`.
std::vector<std::string> launcher_words();

/// A library's version as one number.
constexpr std::uint32_t version_number(std::uint32_t major, std::uint32_t minor) {
    return 100 * major + minor;
}

/// MPICH's `version_number`, from what MPI_Get_library_version gave; nothing for another library.
std::optional<std::uint32_t> mpich_version(std::string_view mpi_library);

/// Goes by the profile's library, else by the environment, else by `mpirun`: the one on PATH, with links followed.
/// A `word` comes first, but leaves the version of `openmpi` and `mpich` to those.
Launcher choose_launcher(std::string_view word, std::string_view mpi_library, const Environment& environment,
                         const std::filesystem::path& mpirun);

}  // namespace a2ascope
