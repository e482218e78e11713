#include "launch/mpi_family.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "model/error.hpp"

namespace a2ascope {
namespace {

MpiFamily open_mpi() {
    return {"openmpi", "Open MPI"};
}

MpiFamily mpich() {
    return {"mpich", "MPICH"};
}

bool links_any(const ProgramFile& program, std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](std::string_view prefix) {
        return std::any_of(program.libraries.begin(), program.libraries.end(),
                           [&](const std::string& library) { return library.starts_with(prefix); });
    });
}

bool is_set(const char* variable) {
    return std::getenv(variable) != nullptr;
}

bool default_launcher_is_hydra() {
    const auto launcher = find_program("mpirun");
    std::error_code ignored;
    return launcher && std::filesystem::canonical(*launcher, ignored).filename().string().ends_with("hydra");
}

/// The process id of the nearest launcher among this process's ancestors.
std::optional<int> local_launcher() {
    for (int process = ::getppid(); process > 1;) {
        std::ifstream status(fmt::format("/proc/{}/status", process));
        std::string word;
        status >> word >> word;  // "Name:" and the name.
        for (const char* launcher : {"mpirun", "mpiexec", "orterun", "prterun", "prte"}) {
            if (word.starts_with(launcher)) return process;
        }
        while (status >> word && word != "PPid:") continue;
        if (!(status >> process)) break;
    }
    return std::nullopt;
}

}  // namespace

std::filesystem::path library_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "a2ascope";
}

MpiFamily mpi_family_named(std::string name) {
    std::erase_if(name, [](char c) { return c == ' ' || c == '-'; });
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
    for (const MpiFamily& family : {open_mpi(), mpich()}) {
        if (family.name == name) return family;
    }
    throw Error("--mpi takes openmpi or mpich, not '" + name + "'");
}

MpiFamily choose_mpi_family(const ProgramFile& program, const std::filesystem::path& folder) {
    if (links_any(program, {"libmpi.so.40", "libmpi.so.80", "libmpi_mpifh.", "libmpi_usempi"})) return open_mpi();
    if (links_any(program, {"libmpich", "libmpi.so.12", "libmpifort."})) return mpich();
    if (is_set("OMPI_COMM_WORLD_RANK")) return open_mpi();
    if (is_set("MPI_LOCALRANKID")) return mpich();
    if (!std::filesystem::exists(mpich().preload_library(folder))) return open_mpi();
    if (!std::filesystem::exists(open_mpi().preload_library(folder))) return mpich();
    return default_launcher_is_hydra() ? mpich() : open_mpi();
}

bool is_first_rank() {
    // Slurm's comes last: under mpirun inside an allocation it numbers the launcher's daemons.
    for (const char* variable :
         {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "SLURM_PROCID"}) {
        if (const char* rank = std::getenv(variable)) return std::string_view(rank) == "0";
    }
    return true;
}

std::uint64_t launched_rank_count() {
    for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* count = std::getenv(variable)) return std::strtoull(count, nullptr, 10);
    }
    return 1;
}

bool reaches_terminal(int descriptor) {
    const std::optional<int> launcher = local_launcher();
    if (!launcher) return launched_rank_count() == 1 && ::isatty(descriptor) != 0;
    std::error_code ignored;
    const std::string file =
        std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", *launcher, descriptor), ignored);
    return file.starts_with("/dev/pts/") || file.starts_with("/dev/tty");
}

}  // namespace a2ascope
