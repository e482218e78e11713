#include "placement/launch/launcher.hpp"

#include <algorithm>
#include <charconv>

namespace a2ascope {
namespace {

/// The first "MAJOR.MINOR" after `name`, as a `version_number`.
std::optional<std::uint32_t> version_after(std::string_view text, std::string_view name) {
    const std::size_t digit = text.find_first_of("0123456789", text.find(name));
    if (digit == std::string_view::npos) return std::nullopt;
    const char* const end = text.data() + text.size();
    std::uint8_t major = 0;
    std::uint8_t minor = 0;
    const char* const dot = std::from_chars(text.data() + digit, end, major).ptr;
    if (dot != end && *dot == '.') std::from_chars(dot + 1, end, minor);
    return version_number(major, minor);
}

std::optional<Launcher> launcher_of_library(std::string_view library) {
    // Both of these are derived from MPICH, and may say so.
    if (library.find("CRAY MPICH") != std::string_view::npos) return Launcher::cray;
    if (library.find("Intel(R) MPI") != std::string_view::npos) return Launcher::intel;
    if (const auto version = version_after(library, "Open MPI")) {
        return *version < version_number(5, 0) ? Launcher::openmpi4 : Launcher::openmpi5;
    }
    if (mpich_version(library)) return Launcher::mpich;
    return std::nullopt;
}

Launcher open_mpi_of(const std::filesystem::path& mpirun) {
    return mpirun.empty() || mpirun.filename() == "orterun" ? Launcher::openmpi4 : Launcher::openmpi5;
}

Launcher launcher_at_hand(const Environment& environment, const std::filesystem::path& mpirun) {
    if (!environment("CRAY_MPICH_DIR").empty()) return Launcher::cray;
    if (!environment("SLURM_JOB_ID").empty()) return Launcher::slurm;
    if (!environment("I_MPI_ROOT").empty()) return Launcher::intel;
    if (mpirun.filename().string().ends_with("hydra")) return Launcher::mpich;
    return open_mpi_of(mpirun);
}

}  // namespace

std::map<std::string, Launcher> launchers() {
    return {{"openmpi4", Launcher::openmpi4}, {"openmpi5", Launcher::openmpi5}, {"slurm", Launcher::slurm},
            {"mpich", Launcher::mpich},       {"mpich5", Launcher::mpich5},     {"intel", Launcher::intel},
            {"cray", Launcher::cray}};
}

std::string launcher_name(Launcher launcher) {
    const std::map<std::string, Launcher> all = launchers();
    return std::ranges::find_if(all, [&](const auto& entry) { return entry.second == launcher; })->first;
}

std::vector<std::string> launcher_words() {
    std::vector<std::string> words{"openmpi", "srun"};
    for (const auto& entry : launchers()) words.push_back(entry.first);
    std::ranges::sort(words);
    return words;
}

std::optional<std::uint32_t> mpich_version(std::string_view mpi_library) {
    return version_after(mpi_library, "MPICH Version");
}

Launcher choose_launcher(std::string_view word, std::string_view mpi_library, const Environment& environment,
                         const std::filesystem::path& mpirun) {
    Launcher chosen = launcher_of_library(mpi_library).value_or(launcher_at_hand(environment, mpirun));
    if (word == "openmpi") {
        const bool is_open_mpi = chosen == Launcher::openmpi4 || chosen == Launcher::openmpi5;
        return is_open_mpi ? chosen : open_mpi_of(mpirun);
    }
    if (!word.empty()) chosen = word == "srun" ? Launcher::slurm : launchers().at(std::string(word));
    const bool is_from_5 = mpich_version(mpi_library).value_or(0) >= version_number(5, 0);
    return chosen == Launcher::mpich && is_from_5 ? Launcher::mpich5 : chosen;
}

}  // namespace a2ascope
