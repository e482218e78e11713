#pragma once

#include <array>
#include <future>

namespace a2ascope {

/// `{work(0), work(1)}`, on two threads if a second can be had. If both throw, the first's exception is passed on.
auto for_both(const auto& work) {
    auto second = std::async(std::launch::async | std::launch::deferred, work, 1U);
    return std::array{work(0U), second.get()};
}

}  // namespace a2ascope
