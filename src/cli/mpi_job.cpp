#include "cli/mpi_job.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "launch/mpi_family.hpp"
#include "measure/together.hpp"

namespace a2ascope {
namespace {

constexpr const char* job_command_group = "Measuring the machine, under an MPI launcher";

std::unique_ptr<World> open_world(const std::string& mpi) {
    const std::filesystem::path folder = library_folder();
    const MpiFamily family = mpi.empty() ? choose_mpi_family({}, folder) : mpi_family_named(mpi);
    const std::filesystem::path path = family.measure_library(folder);
    if (!std::filesystem::exists(path)) {
        throw Error(
            fmt::format("this a2ascope was built without {0}; build it again with {0}'s mpicc on PATH", family.title));
    }
    void* module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);  // MPI's own plug-ins need its symbols.
    void* open = module != nullptr ? ::dlsym(module, open_world_symbol) : nullptr;
    // Every rank says so, since hosts may differ in this.
    if (open == nullptr) throw std::runtime_error(fmt::format("cannot load {}: {}", family.title, ::dlerror()));

    std::unique_ptr<World> world(reinterpret_cast<OpenWorld*>(open)());
    if (world->size() == 1 && launched_rank_count() > 1) {
        throw Error(
            fmt::format("the launcher started {} ranks, but {} sees each as a job of its own; use its own "
                        "launcher, or choose the launcher's library with --mpi",
                        launched_rank_count(), family.title));
    }
    return world;
}

int status_of_work(World& world, const std::function<int(World&)>& work) {
    try {
        return work(world);
    } catch (const JobError& error) {
        if (world.rank() == 0) fmt::print(stderr, "a2ascope: {}\n", error.what());
    } catch (const std::exception& error) {
        fmt::print(stderr, "a2ascope: rank {}: {}\n", world.rank(), error.what());
        world.abort();
    }
    return 1;
}

}  // namespace

CLI::App& add_job_command(CLI::App& app, const std::string& name, const std::string& description) {
    return *app.add_subcommand(name, description)->group(job_command_group);
}

bool is_job_command(const CLI::App* command) {
    return command->get_group() == job_command_group;
}

std::vector<CLI::Option*> JobOptions::add_to(CLI::App& command) {
    return {command.add_flag("--progress", progress, "Show progress even if rank 0 cannot see a terminal"),
            command.add_option("--mpi", mpi, "openmpi or mpich (default: the launcher's)")->type_name("NAME")};
}

bool JobOptions::shows_progress() const {
    return progress || reaches_terminal(STDERR_FILENO);
}

void run_as_rank(const std::string& mpi, const std::function<int(World&)>& work) {
    const bool is_first = is_first_rank();  // Starting MPI can change the variables that tell.
    std::unique_ptr<World> world;
    try {
        world = open_world(mpi);
    } catch (const Error&) {
        if (is_first) throw;
        throw CLI::RuntimeError(leave_message_to_first_rank(1));
    }
    const int status = status_of_work(*world, work);
    std::fflush(stdout);
    world->barrier();  // A launcher may kill the job as soon as one rank fails.
    if (status != 0) throw CLI::RuntimeError(status);
}

int leave_message_to_first_rank(int status) {
    if (status != 0) std::this_thread::sleep_for(std::chrono::seconds(1));  // Or the launcher might kill rank 0 first.
    return status;
}

}  // namespace a2ascope
