#pragma once

#include <cstdint>
#include <span>

#include "model/hash.hpp"
#include "model/row.hpp"

// The two things done with an application's array of counts: recognise it, and write it down if it is new.

namespace a2ascope {

std::uint64_t hash_with_xxh3(const void* counts, std::size_t bytes);

/// Comparable only among arrays of one length.
[[gnu::always_inline]] inline std::uint64_t hash_counts(const void* counts, std::size_t bytes) {
    if (bytes - 8 > 8) return hash_with_xxh3(counts, bytes);
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::memcpy(&first, counts, sizeof first);
    std::memcpy(&last, static_cast<const char*>(counts) + bytes - sizeof last, sizeof last);
    return mix(first, last);
}

constexpr std::size_t max_row_bytes(std::size_t positions) {
    return positions * max_varint_bytes + max_run_bytes;
}

/// Writes the row of `counts` × `type_size`, with negative counts as 0, and returns its end.
template <class Count>
char* put_row(char* out, std::span<const Count> counts, std::uint64_t type_size);

}  // namespace a2ascope
