#pragma once

#include <filesystem>
#include <string>

#include "launch/program_file.hpp"
#include "launch/rank_process.hpp"

namespace a2ascope {

/// MPI libraries that share a binary interface, and so a recorder.
struct MpiFamily {
    std::string name;   ///< As in `--mpi`.
    std::string title;  ///< As in a sentence.

    std::filesystem::path preload_library(const std::filesystem::path& folder) const {
        return folder / ("liba2ascope-" + name + ".so");
    }
    std::filesystem::path recorder_library(const std::filesystem::path& folder) const {
        return folder / ("liba2ascope-" + name + "-recorder.so");
    }
    std::filesystem::path measure_library(const std::filesystem::path& folder) const {
        return folder / ("liba2ascope-" + name + "-measure.so");
    }
};

std::filesystem::path own_program();
/// Where this program's libraries are, wherever its tree was moved.
std::filesystem::path library_folder();

/// Throws `Error` for an unknown name.
MpiFamily mpi_family_named(const std::string& name);

/// Goes by the program's libraries, else by the launcher, else by the recorders in `folder` and the `mpirun` on PATH.
/// The preloaded library checks the choice against the MPI that is really loaded.
MpiFamily choose_mpi_family(const ProgramFile& program, const std::filesystem::path& folder);

}  // namespace a2ascope
