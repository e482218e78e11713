#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>
#include <thread>

#include "model/on_progress.hpp"

namespace a2ascope {

/// One line on a terminal's standard error, such as "Reading calls: 45% (3 s)". It appears once the program has run for
/// a moment, and is erased when this ends. Of several that exist, the newest shows.
class ProgressLine {
public:
    /// A thread keeps the line moving, whether or not the work calls `show`.
    explicit ProgressLine(std::string activity);
    /// For work that is being timed, which a thread would disturb: only `show` draws.
    ProgressLine(std::string activity, bool on_terminal);
    /// For writing to `path`, where "-" is standard output. Stays away if the text may be going to the screen.
    static ProgressLine while_writing(const std::string& path);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// Cheap, and safe from any thread.
    void show(double share_done);
    OnProgress listener() {
        return [this](double share_done) { show(share_done); };
    }

private:
    void draw_if_due();

    std::string activity_;
    bool on_terminal_;
    std::atomic<double> share_done_ = -1;
    std::chrono::steady_clock::time_point next_drawing_;
    std::jthread ticker_;
};

/// Returns what `work()` does.
auto with_progress(std::string activity, const auto& work) {
    const ProgressLine progress(std::move(activity));
    return work();
}

/// Prints "a2ascope: MESSAGE" on standard error, clear of any progress line.
void print_message(std::string_view message);

}  // namespace a2ascope
