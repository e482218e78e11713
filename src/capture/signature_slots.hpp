#pragma once

#include <array>
#include <cstdint>

#include "journal/log_format.hpp"
#include "model/hash.hpp"

namespace a2ascope {

/// The signatures that a stream has defined lately, by hash: an 8-way cache, so its size is fixed.
class SignatureSlots {
public:
    struct Found {
        std::uint8_t slot;
        bool is_new;  ///< The caller must define it.
    };

    [[gnu::always_inline]] Found find_or_add(std::uint64_t hash) {
        const auto home = static_cast<std::uint8_t>(hash >> 56);
        hash |= 1;  // 0 marks a vacant slot.
        if (hashes_[home] == hash) [[likely]]
            return {home, false};
        return search(home, hash);
    }

private:
    static constexpr unsigned ways = 8;

    [[gnu::noinline]] Found search(std::uint8_t home, std::uint64_t hash) {
        for (unsigned way = 0; way < ways; ++way) {
            const auto slot = static_cast<std::uint8_t>(home ^ way);
            if (hashes_[slot] == hash) return {slot, false};
            if (hashes_[slot] == 0) return put(slot, hash);
        }
        // In no fixed order, or a loop over nine signatures would always push out the next one needed.
        return put(static_cast<std::uint8_t>(home ^ (spread(++evictions_) >> 40) % ways), hash);
    }

    Found put(std::uint8_t slot, std::uint64_t hash) {
        hashes_[slot] = hash;
        return {slot, true};
    }

    std::array<std::uint64_t, signature_slots> hashes_{};
    std::uint64_t evictions_ = 0;
};

}  // namespace a2ascope
