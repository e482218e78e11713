#pragma once

#include <cstdint>
#include <span>

#include "model/hash.hpp"
#include "model/row.hpp"

// The two things done with an application's array of counts: recognise it, and write it down if it is new.

namespace a2ascope {

std::uint64_t hash_many_counts(const void* counts, std::size_t bytes);

inline std::uint64_t hash_counts(const void* counts, std::size_t bytes) {
    return bytes <= 16 ? XXH3_64bits(counts, bytes) : hash_many_counts(counts, bytes);
}

/// The row of `counts` × `type_size`, with negative counts as 0. Valid until `buffer` is used again.
template <class Count>
Row row_of_counts(std::span<const Count> counts, std::uint64_t type_size, ByteWriter& buffer);

}  // namespace a2ascope
