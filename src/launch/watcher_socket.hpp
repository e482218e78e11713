#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>

namespace a2ascope {

/// An address in Linux's abstract namespace, which leaves no file behind.
inline sockaddr_un watcher_address(const char* name) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    std::strncpy(address.sun_path + 1, name, sizeof address.sun_path - 2);
    return address;
}

}  // namespace a2ascope
