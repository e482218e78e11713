#pragma once

#include <cstddef>
#include <cstdint>

namespace a2ascope {

/// XXH3, from a file of its own that is compiled for AVX2 on x86-64.
std::uint64_t hash_with_avx2(const void* bytes, std::size_t size);

}  // namespace a2ascope
