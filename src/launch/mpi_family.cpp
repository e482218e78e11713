#include "launch/mpi_family.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/ascii.hpp"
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

}  // namespace

std::filesystem::path own_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path library_folder() {
    return own_program().parent_path().parent_path() / "lib" / "a2ascope";
}

MpiFamily mpi_family_named(const std::string& name) {
    std::string word = squeezed_lower_case(name);
    std::erase(word, '-');
    for (const MpiFamily& family : {open_mpi(), mpich()}) {
        if (family.name == word) return family;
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

}  // namespace a2ascope
