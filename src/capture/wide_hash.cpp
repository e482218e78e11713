#include "capture/wide_hash.hpp"

// Nothing else may be included here: the linker could pick this file's copy of an inline function for all to use.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace a2ascope {

std::uint64_t hash_with_avx2(const void* bytes, std::size_t size) {
    return XXH3_64bits(bytes, size);
}

}  // namespace a2ascope
