#include "capture/counts.hpp"

#include <algorithm>
#include <cstring>

#include "capture/wide_hash.hpp"

namespace a2ascope {
namespace {

/// The end of a run of counts that are equal to `*first`.
template <class Count>
const Count* end_of_run(const Count* first, const Count* end) {
    const Count* next = first + 1;
    // Equal to itself shifted by one means all equal, and memcmp is the C library's best use of the processor.
    for (const std::ptrdiff_t block : {256, 16}) {
        while (end - next >= block && next[block - 1] == *first &&
               std::memcmp(next - 1, next, static_cast<std::size_t>(block) * sizeof(Count)) == 0) {
            next += block;
        }
    }
    while (next != end && *next == *first) ++next;
    return next;
}

}  // namespace

std::uint64_t hash_with_xxh3(const void* counts, std::size_t bytes) {
#if defined(__x86_64__)
    if (bytes > XXH3_MIDSIZE_MAX && __builtin_cpu_supports("avx2")) return hash_with_avx2(counts, bytes);
#endif
    return XXH3_64bits(counts, bytes);
}

template <class Count>
char* put_row(char* out, std::span<const Count> counts, std::uint64_t type_size) {
    if (type_size == 0) return out;
    const Count* const end = counts.data() + counts.size();
    for (const Count* first = counts.data(); first != end;) {
        const Count count = *first;
        if (count > 0 && (first + 1 == end || first[1] != count)) [[likely]] {
            out = put_run(out, static_cast<std::uint64_t>(count) * type_size, 1);
            ++first;
            continue;
        }
        const Count* next = end_of_run(first, end);
        if (count <= 0) {
            while (next != end && *next <= 0) next = end_of_run(next, end);
            if (next == end) break;
        }
        const std::uint64_t bytes = static_cast<std::uint64_t>(std::max<Count>(count, 0)) * type_size;
        out = put_run(out, bytes, static_cast<std::uint64_t>(next - first));
        first = next;
    }
    return out;
}

template char* put_row(char*, std::span<const int>, std::uint64_t);
template char* put_row(char*, std::span<const long>, std::uint64_t);
template char* put_row(char*, std::span<const long long>, std::uint64_t);

}  // namespace a2ascope
