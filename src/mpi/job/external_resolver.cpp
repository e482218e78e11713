#include "mpi/job/external_resolver.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "model/bytes.hpp"
#include "model/hash.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

using namespace std::chrono_literals;

constexpr auto time_limit = 120s;

/// Spawned and not forked: a fork can break memory that the network has registered.
pid_t spawn(const std::filesystem::path& program, const File& input, const File& output) {
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    std::string library_path = std::string("LD_LIBRARY_PATH=") + (libraries != nullptr ? libraries : "");
    std::string name = program;
    std::string command = "resolve-stacks";
    const std::array<char*, 3> arguments{name.data(), command.data(), nullptr};
    const std::array<char*, 2> variables{libraries != nullptr ? library_path.data() : nullptr, nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, name.c_str(), &actions, nullptr, arguments.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error("cannot run " + name);
    return child;
}

/// The application's own handler may reap the child, so its status is not to be had, and its output has a checksum.
void wait_for(pid_t child) {
    const auto deadline = std::chrono::steady_clock::now() + time_limit;
    while (::waitpid(child, nullptr, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) ::kill(child, SIGKILL);
        std::this_thread::sleep_for(500us);
    }
}

}  // namespace

std::string resolve_stacks_with(const std::filesystem::path& program, std::string_view stacks) try {
    const File input = File::in_memory();
    const File output = File::in_memory();
    input.write_at(0, stacks);
    wait_for(spawn(program, input, output));
    std::string reply(output.size(), '\0');
    output.read_at(0, reply);
    ByteReader in(reply);
    const std::uint64_t checksum = in.word();
    return std::string(hash_bytes(in.rest()) == checksum ? in.rest() : stacks);
} catch (const Error&) {
    return std::string(stacks);
}

}  // namespace a2ascope
