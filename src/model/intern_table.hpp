#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/error.hpp"
#include "model/hash.hpp"

namespace a2ascope {

/// Numbers distinct sequences from 0 in order of arrival, and keeps them end to end in one array.
template <class T>
class InternTable {
public:
    std::uint32_t intern(std::span<const T> items) {
        if (2 * size() >= slots_.size()) grow();
        const auto hash = static_cast<std::uint32_t>(XXH3_64bits(items.data(), items.size_bytes()));
        for (std::size_t probe = hash;; ++probe) {
            Slot& slot = slots_[probe & (slots_.size() - 1)];
            if (slot.id == vacant) {
                slot = {hash, narrow<std::uint32_t>(size())};
                items_.insert(items_.end(), items.begin(), items.end());
                starts_.push_back(items_.size());
                return slot.id;
            }
            if (slot.hash != hash) continue;
            const std::span<const T> known = (*this)[slot.id];
            if (std::equal(known.begin(), known.end(), items.begin(), items.end())) return slot.id;
        }
    }

    /// Valid until the next `intern`.
    std::span<const T> operator[](std::uint32_t id) const {
        return {items_.data() + starts_[id], starts_[id + 1] - starts_[id]};
    }
    std::size_t size() const { return starts_.size() - 1; }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t id = vacant;
    };

    void grow() {
        std::vector<Slot> larger(std::max<std::size_t>(16, 2 * slots_.size()));
        for (const Slot& slot : slots_) {
            if (slot.id == vacant) continue;
            std::size_t probe = slot.hash;
            while (larger[probe & (larger.size() - 1)].id != vacant) ++probe;
            larger[probe & (larger.size() - 1)] = slot;
        }
        slots_.swap(larger);
    }

    std::vector<T> items_;
    std::vector<std::size_t> starts_{0};
    std::vector<Slot> slots_;
};

}  // namespace a2ascope
