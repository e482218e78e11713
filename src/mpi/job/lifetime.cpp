#include "mpi/job/lifetime.hpp"

#include <memory>
#include <mutex>

#include "launch/watcher_socket.hpp"
#include "mpi/intercept/scope.hpp"
#include "mpi/job/job.hpp"

namespace a2ascope {
namespace {

struct Lifetime {
    JobSettings settings;
    std::mutex mutex;
    int users = 0;
    std::unique_ptr<Job> job;
#if A2ASCOPE_HAS_MPI_4
    MPI_Session own_session = MPI_SESSION_NULL;
#endif
};

// Never destroyed: an application may call MPI_Finalize from an exit handler, and a forked child must touch nothing.
Lifetime* lifetime = nullptr;

template <class DescribeWorld>
void opened(DescribeWorld&& describe_world) noexcept {
    const std::lock_guard lock(lifetime->mutex);
    if (lifetime->users++ > 0) return;
    dismiss_watcher();
    try {
        lifetime->job = std::make_unique<Job>(lifetime->settings, describe_world());
    } catch (const std::exception& failure) {
        print_warning(std::string("not recording: ") + failure.what());
    }
}

}  // namespace

bool prepare_for_mpi(const char* library_version) noexcept try {
    lifetime = new Lifetime{};
    lifetime->settings = take_job_settings(library_version);
    return true;
} catch (const std::exception&) {
    return false;
}

bool wants_checking() noexcept {
    return lifetime->settings.check.has_value();
}

bool wants_serving() noexcept {
    return lifetime->settings.policy.has_value();
}

void world_opened() noexcept {
    // MPI_Finalize first deletes MPI_COMM_SELF's attributes, the oldest last. Ending there, and not before, records
    // the collectives that libraries make from their own callbacks.
    const auto on_finalize = [](MPI_Comm, int, void*, void*) {
        const Scope scope(current_caller());
        closing();
        return MPI_SUCCESS;
    };
    int key = MPI_KEYVAL_INVALID;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, nullptr);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    PMPI_Comm_free_keyval(&key);

    opened([] {
        World world;
        int thread_level = MPI_THREAD_SINGLE;
        PMPI_Query_thread(&thread_level);
        world.threaded = thread_level == MPI_THREAD_MULTIPLE;
        int* program_number = nullptr;
        int is_known = 0;
        PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program_number, &is_known);
        world.is_later_program = is_known != 0 && *program_number > 0;
        PMPI_Comm_group(MPI_COMM_WORLD, &world.group);
        world.make_communicator = [](MPI_Comm* comm) { PMPI_Comm_dup(MPI_COMM_WORLD, comm); };
        return world;
    });
}

void session_opened() noexcept {
#if A2ASCOPE_HAS_MPI_4
    opened([] {
        // A session of our own, since the application's first need not be its last.
        World world;
        world.threaded = true;
        if (PMPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &lifetime->own_session) != MPI_SUCCESS ||
            PMPI_Group_from_session_pset(lifetime->own_session, "mpi://WORLD", &world.group) != MPI_SUCCESS) {
            throw Error("the MPI library does not give a session the group of all ranks");
        }
        world.make_communicator = [group = world.group](MPI_Comm* comm) {
            PMPI_Comm_create_from_group(group, "a2ascope", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm);
        };
        return world;
    });
#endif
}

void closing() noexcept {
    const std::lock_guard lock(lifetime->mutex);
    if (lifetime->users == 0 || --lifetime->users > 0) return;
    try {
        if (lifetime->job) lifetime->job->finish();
    } catch (const std::exception& failure) {
        print_warning(failure.what());
    }
    lifetime->job.reset();
#if A2ASCOPE_HAS_MPI_4
    if (lifetime->own_session != MPI_SESSION_NULL) PMPI_Session_finalize(&lifetime->own_session);
#endif
}

}  // namespace a2ascope
