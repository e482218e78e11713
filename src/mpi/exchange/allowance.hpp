#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace a2ascope::exchange {

/// A part of the memory that one process may hold for blocks, over all its communicators.
class Allowance {
public:
    static constexpr std::uint64_t total_bytes = 64 << 20;

    Allowance() = default;
    /// False if that much is not left.
    explicit Allowance(std::uint64_t bytes) {
        for (std::uint64_t used = in_use; bytes <= total_bytes - used;) {
            if (in_use.compare_exchange_weak(used, used + bytes)) {
                bytes_ = bytes;
                granted_ = true;
                return;
            }
        }
    }
    Allowance& operator=(Allowance&& other) noexcept {
        std::swap(bytes_, other.bytes_);
        std::swap(granted_, other.granted_);
        return *this;
    }
    ~Allowance() { in_use -= bytes_; }

    explicit operator bool() const { return granted_; }

private:
    static inline std::atomic<std::uint64_t> in_use{0};

    std::uint64_t bytes_ = 0;
    bool granted_ = false;
};

}  // namespace a2ascope::exchange
