#include "cli/progress.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

#include "cli/terminal.hpp"

namespace a2ascope {
namespace {

using ProgressClock = std::chrono::steady_clock;

constexpr auto redraw_interval = std::chrono::milliseconds(100);

double progress_delay_seconds() {
    const char* const setting = std::getenv("A2ASCOPE_PROGRESS_DELAY");
    return setting == nullptr ? 0.5 : std::strtod(setting, nullptr);
}

/// The terminal's last line, which all progress shares.
struct LastLine {
    ProgressClock::time_point start = ProgressClock::now();
    double delay_seconds = progress_delay_seconds();
    std::mutex mutex;
    std::vector<const ProgressLine*> claimants;
    bool is_drawn = false;

    void erase() {
        if (std::exchange(is_drawn, false)) std::fputs("\r\x1b[K", stderr);
    }
};

LastLine& last_line() {
    static LastLine line;
    return line;
}

}  // namespace

ProgressLine::ProgressLine(std::string activity, bool on_terminal)
    : activity_(std::move(activity)), on_terminal_(on_terminal) {}

ProgressLine::ProgressLine(std::string activity) : ProgressLine(std::move(activity), can_redraw_standard_error()) {
    if (!on_terminal_) return;
    draw_if_due();
    ticker_ = std::jthread([this](const std::stop_token& stop) {
        sigset_t all_signals;  // They are for the threads that expect them.
        ::sigfillset(&all_signals);
        ::pthread_sigmask(SIG_BLOCK, &all_signals, nullptr);
        std::mutex unshared;
        std::unique_lock lock(unshared);
        std::condition_variable_any alarm;
        while (!alarm.wait_for(lock, stop, redraw_interval, [&] { return stop.stop_requested(); })) draw_if_due();
    });
}

ProgressLine ProgressLine::while_writing(const std::string& path) {
    struct stat status {};
    const bool exists = (path == "-" ? ::fstat(STDOUT_FILENO, &status) : ::stat(path.c_str(), &status)) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return {"", false};
    return ProgressLine("Writing");
}

ProgressLine::~ProgressLine() {
    if (!on_terminal_) return;
    ticker_ = {};
    const std::scoped_lock lock(last_line().mutex);
    std::erase(last_line().claimants, this);
    last_line().erase();
}

void ProgressLine::show(double share_done) {
    share_done_.store(share_done, std::memory_order_relaxed);
    if (on_terminal_ && !ticker_.joinable()) draw_if_due();
}

void ProgressLine::draw_if_due() {
    LastLine& line = last_line();
    const std::scoped_lock lock(line.mutex);
    if (std::ranges::count(line.claimants, this) == 0) line.claimants.push_back(this);
    const ProgressClock::time_point now = ProgressClock::now();
    const double seconds = std::chrono::duration<double>(now - line.start).count();
    if (line.claimants.back() != this || seconds < line.delay_seconds || now < next_drawing_) return;
    next_drawing_ = now + redraw_interval;
    const double share = share_done_.load(std::memory_order_relaxed);
    const std::string percent = share < 0 ? "" : fmt::format(": {:.0f}%", 100 * share);
    std::fputs(fmt::format("\r{}{} ({:.0f} s)\x1b[K", activity_, percent, seconds).c_str(), stderr);
    line.is_drawn = true;
}

void print_message(std::string_view message) {
    const std::scoped_lock lock(last_line().mutex);
    last_line().erase();
    fmt::print(stderr, "a2ascope: {}\n", message);
}

}  // namespace a2ascope
