#include "mpi/job/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "capture/clock.hpp"
#include "capture/host.hpp"
#include "launch/environment.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string take_variable(const char* name) {
    std::string value = variable(name);
    ::unsetenv(name);
    return value;
}

std::string first_set(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (std::string value = variable(name); !value.empty()) return value;
    }
    return {};
}

std::vector<std::string> command_of(const std::string& process) {
    std::vector<std::string> words;
    const std::string line = read_system_file("/proc/" + process + "/cmdline");
    for (std::size_t begin = 0; begin < line.size(); begin += words.back().size() + 1) words.emplace_back(&line[begin]);
    return words;
}

std::string parent_of(const std::string& process) {
    return std::to_string(process_status(process, "PPid"));
}

/// MPICH's launcher puts no id in the environment, but every one of its proxies is told where to reach it.
std::string hydra_launch_id() {
    for (std::string process = parent_of("self"); process != "0"; process = parent_of(process)) {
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

std::string launch_id() {
    // The innermost launcher first: mpirun inside a Slurm allocation leaves each rank the step of its daemon.
    if (!variable("MPI_LOCALRANKID").empty()) {
        const std::string id = variable("I_MPI_HYDRA_UUID");
        return id.empty() ? hydra_launch_id() : id;
    }
    if (const std::string name = variable("PMIX_NAMESPACE"); !name.empty()) {
        // Open MPI 4's namespace has only 16 random bits; this has 128.
        return name + '.' + variable("OMPI_MCA_orte_precondition_transports");
    }
    if (std::string id = first_set({"PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID"}); !id.empty()) return id;
    const std::string step = variable("SLURM_STEP_ID");
    return step.empty() ? "" : variable("SLURM_JOB_ID") + '.' + step + '.' + variable("SLURM_RESTART_COUNT");
}

}  // namespace

JobSettings take_job_settings(const char* library_version) {
    choose_clock();
    JobSettings settings;
    settings.first_anchor = read_anchor();
    settings.output = take_variable(environment::output);
    if (settings.output.empty()) throw Error("not started by a2ascope run");
    settings.program = take_variable(environment::program);
    settings.named_by_default = take_variable(environment::named_by_default) == "1";
    settings.all_ranks = take_variable(environment::all_ranks) == "1";
    settings.expects_others = take_variable(environment::expects_others) == "1";
    settings.launch_id = launch_id();
    const std::string suppressions = take_variable(environment::suppressions);
    if (const std::uint64_t timeout_ns = std::stoull(take_variable(environment::hang_timeout_ns)); timeout_ns != 0) {
        settings.check = {timeout_ns, check::Suppressions::parse(suppressions), thread_count()};
    }
    settings.policy = exchange::Policy::from_text(take_variable(environment::policy));
    settings.record = take_variable(environment::record) == "1";
    take_variable(environment::recorder);
    take_variable(environment::preload);

    RunInfo& run = settings.run;
    run.precision_ppm = narrow<std::uint32_t>(std::stoul(take_variable(environment::precision_ppm)));
    run.recorded_operations = OperationSet(take_variable(environment::operations));
    run.command = command_of("self");
    run.mpi_library = library_version;
    run.job_id = first_set({"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "COBALT_JOBID", "JOB_ID"});
    run.tool_version = A2ASCOPE_VERSION;
    return settings;
}

}  // namespace a2ascope
