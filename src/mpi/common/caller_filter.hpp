#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace a2ascope {

/// Tells the application's calls from those that the MPI library and its plug-ins make to themselves, as MPI-IO does.
class CallerFilter {
public:
    [[gnu::always_inline]] bool is_application(std::uintptr_t return_address) noexcept {
        const std::size_t count = count_.load(std::memory_order_acquire);
        for (std::size_t i = 0; i < count; ++i) {  // Few modules call MPI, so this is short.
            if (return_address - ranges_[i].begin < ranges_[i].bytes) return ranges_[i].is_application;
        }
        return classify(return_address);
    }

private:
    struct Range {
        std::uintptr_t begin;
        std::uintptr_t bytes;
        bool is_application;
    };

    [[gnu::noinline]] bool classify(std::uintptr_t return_address) noexcept;

    std::atomic<std::size_t> count_{0};
    std::array<Range, 256> ranges_{};
    std::mutex mutex_;
};

}  // namespace a2ascope
