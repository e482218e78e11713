#include "check/output_reader.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace a2ascope::check {

void await_reader(std::FILE* stream) {
    constexpr std::chrono::seconds longest_wait{5};
    constexpr std::chrono::microseconds pause{200};
    static std::atomic<bool> has_given_up{false};  // Or each of many findings would wait that long.

    std::fflush(stream);
    struct stat status {};
    if (::fstat(::fileno(stream), &status) != 0 || !S_ISFIFO(status.st_mode)) return;
    const auto deadline = std::chrono::steady_clock::now() + longest_wait;
    for (int unread = 0; !has_given_up && ::ioctl(::fileno(stream), FIONREAD, &unread) == 0 && unread > 0;) {
        std::this_thread::sleep_for(pause);
        if (std::chrono::steady_clock::now() > deadline) has_given_up = true;
    }
}

}  // namespace a2ascope::check
