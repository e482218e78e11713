#pragma once

#include <functional>
#include <optional>

#include "capture/clock.hpp"
#include "merge/item.hpp"

namespace a2ascope {

/// Speaks up once if work has lasted longer than `delay_s`. It has no thread, so the work must `check` now and then.
class SlowNotice {
public:
    SlowNotice(std::optional<double> delay_s, std::function<void()> speak)
        : delay_s_(delay_s), speak_(std::move(speak)) {}

    void check() {
        if (!delay_s_ || static_cast<double>(steady_ns() - start_ns_) < *delay_s_ * 1e9) return;
        delay_s_.reset();
        speak_();
    }

private:
    std::uint64_t start_ns_ = steady_ns();
    std::optional<double> delay_s_;
    std::function<void()> speak_;
};

/// Passes items on, and checks the notice at each.
class NoticedItems final : public ItemSource {
public:
    NoticedItems(ItemSource& items, SlowNotice& notice) : items_(items), notice_(notice) {}

    const Item* next() override {
        notice_.check();
        return items_.next();
    }

private:
    ItemSource& items_;
    SlowNotice& notice_;
};

}  // namespace a2ascope
