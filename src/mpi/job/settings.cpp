#include "mpi/job/settings.hpp"

#include <cstdlib>

#include "capture/clock.hpp"
#include "capture/host.hpp"
#include "launch/environment.hpp"
#include "model/environment_variable.hpp"
#include "model/error.hpp"
#include "mpi/job/launcher.hpp"
#include "store/system_files.hpp"

namespace a2ascope {
namespace {

std::string take_variable(const char* name) {
    std::string value = environment_variable(name);
    ::unsetenv(name);
    return value;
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
    if (const std::string delay = take_variable(environment::notice_delay_s); !delay.empty()) {
        settings.notice_delay_s = std::strtod(delay.c_str(), nullptr);
    }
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
    run.job_id = batch_job_id();
    run.tool_version = A2ASCOPE_VERSION;
    return settings;
}

}  // namespace a2ascope
