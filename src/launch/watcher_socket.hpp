#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "launch/environment.hpp"

namespace a2ascope {

/// An address in Linux's abstract namespace, which leaves no file behind.
inline sockaddr_un watcher_address(const char* name) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    std::strncpy(address.sun_path + 1, name, sizeof address.sun_path - 2);
    return address;
}

/// Tells the watcher that there is nothing for it to explain. Returns whether this process had one, and so speaks for
/// the job.
inline bool dismiss_watcher() {
    const char* name = std::getenv(environment::watcher);
    if (name == nullptr) return false;
    const sockaddr_un address = watcher_address(name);
    const int socket = ::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ::sendto(socket, "", 1, MSG_DONTWAIT, reinterpret_cast<const sockaddr*>(&address), sizeof address);
    ::close(socket);
    ::unsetenv(environment::watcher);
    return true;
}

}  // namespace a2ascope
