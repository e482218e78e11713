#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "placement/launch/allocation.hpp"

namespace a2ascope {

enum class Launcher : std::uint8_t { openmpi4, openmpi5, slurm, mpich, mpich5, intel, cray };

/// By the names that `--launcher` takes.
std::map<std::string, Launcher> launchers();
std::string launcher_name(Launcher launcher);

/// MPICH's version as 402 for 4.2, from what MPI_Get_library_version gave; nothing for another library.
std::optional<std::uint32_t> mpich_version(std::string_view mpi_library);

/// Goes by the profile's library, else by the environment, else by `mpirun`: the one on PATH, with links followed.
/// `chosen` is kept, except that `mpich` becomes `mpich5` for that library.
Launcher choose_launcher(std::optional<Launcher> chosen, std::string_view mpi_library, const Environment& environment,
                         const std::filesystem::path& mpirun);

}  // namespace a2ascope
