#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "model/hash.hpp"

namespace a2ascope::search {

/// The same numbers in every run. The standard distributions are slower, and differ between libraries.
class Random {
public:
    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>((Uint128{next()} * limit) >> 64); }
    /// From 0 up to 1.
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(items.size())];
    }

    void shuffle(std::span<std::uint32_t> items) {
        for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
    }

private:
    std::uint64_t next() {
        state_ += 0x9e3779b97f4a7c15;
        return mix(state_, state_);
    }

    std::uint64_t state_ = 0;
};

}  // namespace a2ascope::search
