#include "mpi/job/external_resolver.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <vector>

#include "model/bytes.hpp"
#include "model/hash.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

constexpr int resolver_time_limit_ms = 120'000;
constexpr int resolver_glance_ms = 250;

/// Starts the resolver as a grandchild, through a go-between that ends without a signal, so that the application gets
/// no SIGCHLD. Neither step forks, which can break memory that the network has registered. Returns 0 on failure.
pid_t start_resolver(const std::filesystem::path& program, int input, int output) {
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    std::string library_path = std::string("LD_LIBRARY_PATH=") + (libraries != nullptr ? libraries : "");
    std::string name = program;
    std::string command = "resolve-stacks";
    struct Spawn {
        std::array<char*, 3> arguments;
        std::array<char*, 2> variables;
        posix_spawn_file_actions_t actions{};
        pid_t resolver = 0;
    } spawn{{name.data(), command.data(), nullptr}, {libraries != nullptr ? library_path.data() : nullptr, nullptr}};
    const auto go_between = [](void* data) {
        Spawn& own = *static_cast<Spawn*>(data);
        return posix_spawn(&own.resolver, own.arguments[0], &own.actions, nullptr, own.arguments.data(),
                           own.variables.data());
    };
    std::vector<char> stack(256 << 10);

    posix_spawn_file_actions_init(&spawn.actions);
    posix_spawn_file_actions_adddup2(&spawn.actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&spawn.actions, output, STDOUT_FILENO);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);  // The go-between shares our memory, and must run no handler.
    const pid_t child = ::clone(go_between, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &spawn);
    if (child > 0) ::waitpid(child, nullptr, __WALL);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    posix_spawn_file_actions_destroy(&spawn.actions);
    return spawn.resolver;
}

std::string read_reply(int pipe, pid_t resolver, const std::function<void()>& while_waiting) {
    std::string reply;
    int waited_ms = 0;
    std::array<char, 4096> bytes{};
    for (pollfd readable{pipe, POLLIN, 0};;) {
        const int ready = ::poll(&readable, 1, resolver_glance_ms);
        if (ready == 0 && (waited_ms += resolver_glance_ms) < resolver_time_limit_ms) {
            if (while_waiting) while_waiting();
            continue;
        }
        if (ready == 0 && resolver > 0) ::kill(resolver, SIGKILL);
        const ssize_t size = ready > 0 ? ::read(pipe, bytes.data(), bytes.size()) : ready;
        if (size == 0 || (size < 0 && errno != EINTR)) return reply;
        if (size > 0) reply.append(bytes.data(), static_cast<std::size_t>(size));
    }
}

}  // namespace

std::string resolve_stacks_with(const std::filesystem::path& program, std::string_view stacks,
                                const std::function<void()>& while_waiting) try {
    const File input = File::in_memory();
    input.write_at(0, stacks);
    std::array<int, 2> pipe{};
    if (::pipe2(pipe.data(), O_CLOEXEC) != 0) return std::string(stacks);
    const pid_t resolver = start_resolver(program, input.descriptor(), pipe[1]);
    ::close(pipe[1]);
    const std::string reply = read_reply(pipe[0], resolver, while_waiting);
    ::close(pipe[0]);
    ByteReader in(reply);
    const std::uint64_t checksum = in.word();  // In place of an exit status.
    return std::string(hash_bytes(in.rest()) == checksum ? in.rest() : stacks);
} catch (const Error&) {
    return std::string(stacks);
}

}  // namespace a2ascope
