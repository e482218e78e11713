#include "launch/rank_process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "store/system_files.hpp"

namespace a2ascope {
namespace {

/// The process id of the nearest launcher among this process's ancestors.
std::optional<std::string> local_launcher() {
    for (const std::string& process : ancestor_processes()) {
        const std::string name = process_status(process, "Name");
        for (const char* launcher : {"mpirun", "mpiexec", "orterun", "prte"}) {
            if (name.starts_with(launcher)) return process;
        }
    }
    return std::nullopt;
}

}  // namespace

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
    const std::optional<std::string> launcher = local_launcher();
    if (!launcher) return launched_rank_count() == 1 && ::isatty(descriptor) != 0;
    std::error_code ignored;
    const std::string file =
        std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", *launcher, descriptor), ignored);
    return file.starts_with("/dev/pts/") || file.starts_with("/dev/tty");
}

}  // namespace a2ascope
