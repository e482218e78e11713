#include "mpi/job/launcher.hpp"

#include <algorithm>
#include <vector>

#include "model/environment_variable.hpp"
#include "store/system_files.hpp"

namespace a2ascope {
namespace {

std::string first_set(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (std::string value = environment_variable(name); !value.empty()) return value;
    }
    return {};
}

/// MPICH's launcher puts no id in the environment, but every one of its proxies is told where to reach it.
std::string hydra_launch_id() {
    for (const std::string& process : ancestor_processes()) {
        const std::vector<std::string> words = command_of(process);
        const auto value_of = [&](const char* option) {
            const auto found = std::find(words.begin(), words.end(), option);
            return words.end() - found > 1 ? found[1] : "";
        };
        const std::string port = value_of("--control-port");
        if (!port.empty()) return port + '.' + value_of("--pgid");
    }
    return {};
}

}  // namespace

std::string launch_id() {
    // The innermost launcher first: mpirun inside a Slurm allocation leaves each rank the step of its daemon.
    if (!environment_variable("MPI_LOCALRANKID").empty()) {
        const std::string id = environment_variable("I_MPI_HYDRA_UUID");
        return id.empty() ? hydra_launch_id() : id;
    }
    if (const std::string name = environment_variable("PMIX_NAMESPACE"); !name.empty()) {
        // Open MPI 4's namespace has only 16 random bits; this has 128.
        return name + '.' + environment_variable("OMPI_MCA_orte_precondition_transports");
    }
    if (std::string id = first_set({"PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID"}); !id.empty()) return id;
    const std::string step = environment_variable("SLURM_STEP_ID");
    return step.empty()
               ? ""
               : environment_variable("SLURM_JOB_ID") + '.' + step + '.' + environment_variable("SLURM_RESTART_COUNT");
}

std::string batch_job_id() {
    return first_set({"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "COBALT_JOBID", "JOB_ID"});
}

}  // namespace a2ascope
