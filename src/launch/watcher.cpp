#include "launch/watcher.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <vector>

#include "launch/environment.hpp"
#include "launch/watcher_socket.hpp"
#include "store/system_files.hpp"

namespace a2ascope {
namespace {

/// A zombie counts as ended: a launcher may wait for the watcher to close standard error before it reaps.
bool has_ended(pid_t process) {
    const std::string state = process_status(std::to_string(process), "State");
    return state.empty() || state.front() == 'Z';
}

/// The launcher's connections must close when the application closes them.
void close_all_but(int kept) {
    std::vector<int> descriptors;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        descriptors.push_back(std::stoi(entry.path().filename()));
    }
    for (const int descriptor : descriptors) {
        if (descriptor != kept && descriptor != STDERR_FILENO) ::close(descriptor);
    }
}

void watch(pid_t application, int socket, const std::string& message) {
    close_all_but(socket);
    std::signal(SIGTERM, SIG_IGN);  // A launcher ends the job when the application fails, which is the time to speak.
    // The second wakes it at once; where the kernel is too old for that, the interval does.
    std::array<pollfd, 2> events{
        {{socket, POLLIN, 0}, {static_cast<int>(::syscall(SYS_pidfd_open, application, 0)), POLLIN, 0}}};
    constexpr int interval_ms = 50;
    while (::poll(events.data(), events.size(), interval_ms) <= 0 && !has_ended(application)) {
    }
    if (::poll(events.data(), 1, 0) == 0) std::fputs(message.c_str(), stderr);
}

}  // namespace

void start_watcher(const std::string& message) {
    const pid_t application = ::getpid();
    const std::string name = "a2ascope." + std::to_string(application) + "." + std::to_string(std::random_device()());
    const sockaddr_un address = watcher_address(name.c_str());
    const int socket = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (::bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return;
    ::setenv(environment::watcher, name.c_str(), 1);
    const pid_t go_between = ::fork();
    if (go_between == 0) {
        if (::fork() == 0) watch(application, socket, message);
        ::_exit(0);
    }
    if (go_between > 0) ::waitpid(go_between, nullptr, 0);
}

}  // namespace a2ascope
