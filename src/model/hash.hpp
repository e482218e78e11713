#pragma once

#include <cstdint>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace a2ascope {

__extension__ using Uint128 = unsigned __int128;

inline std::uint64_t hash_bytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

/// Turns ids or addresses into keys for a hash table. One to one, so distinct values never collide.
constexpr std::uint64_t spread(std::uint64_t value) {
    value *= 0x9e3779b97f4a7c15;
    return value ^ (value >> 32);
}

/// Hashes an ordered pair with one wide multiplication. The constants keep small inputs away from zero.
constexpr std::uint64_t mix(std::uint64_t first, std::uint64_t second) {
    const Uint128 product = Uint128{first ^ 0x9e3779b97f4a7c15} * (second ^ 0xd1b54a32d192ed03);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// Like `mix`, with every bit of the result depending on both inputs: for hashes that are added up or cut short.
constexpr std::uint64_t mix_well(std::uint64_t first, std::uint64_t second) {
    return mix(mix(first, second), 0);
}

}  // namespace a2ascope
