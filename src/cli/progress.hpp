#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <utility>

namespace a2ascope {

/// One line on a terminal's standard error, which appears once the work has taken a while and is erased at its end.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity, bool on_terminal = isatty(STDERR_FILENO) != 0)
        : activity_(std::move(activity)), on_terminal_(on_terminal) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (shown_) std::fputs("\r\x1b[K", stderr);
    }

    void show(double share_done) {
        const auto now = std::chrono::steady_clock::now();
        if (!on_terminal_ || now < next_) return;
        next_ = now + std::chrono::milliseconds(100);
        shown_ = true;
        fmt::print(stderr, "\r{}: {:.0f}%\x1b[K", activity_, 100 * share_done);
    }

private:
    std::string activity_;
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    bool on_terminal_;
    bool shown_ = false;
};

}  // namespace a2ascope
