#pragma once

#include <array>
#include <cstdint>

#include "journal/log_format.hpp"

namespace a2ascope {

/// The signatures that a stream has defined lately, by hash. It starts afresh when it fills, so its size is fixed.
class SignatureSlots {
public:
    struct Found {
        std::uint8_t slot;
        bool is_new;  ///< The caller must define it.
    };

    [[gnu::always_inline]] Found find_or_add(std::uint64_t hash) {
        const auto home = static_cast<std::uint8_t>(hash >> 56);
        hash |= 1;  // 0 marks a vacant slot.
        std::uint8_t slot = home;
        for (; hashes_[slot] != 0; ++slot) {
            if (hashes_[slot] == hash) [[likely]]
                return {slot, false};
        }
        if (used_++ == most_used) {
            hashes_ = {};
            used_ = 1;
            slot = home;
        }
        hashes_[slot] = hash;
        return {slot, true};
    }

private:
    static constexpr std::size_t most_used = signature_slots * 5 / 8;

    std::array<std::uint64_t, signature_slots> hashes_{};
    std::size_t used_ = 0;
};

}  // namespace a2ascope
