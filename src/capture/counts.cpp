#include "capture/counts.hpp"

#include <algorithm>
#include <cstring>

#include "capture/wide_hash.hpp"

namespace a2ascope {
namespace {

/// The end of the run of equal counts that begins at `first`.
template <class Count>
const Count* end_of_run(const Count* first, const Count* end) {
    constexpr std::ptrdiff_t block = 64 / sizeof(Count);
    const Count* next = first + 1;
    if (next == end || *next != *first) return next;
    for (; end - next >= block; next += block) {
        Count difference = 0;
        for (std::ptrdiff_t i = 0; i < block; ++i) difference |= next[i] ^ *first;
        if (difference != 0) break;
    }
    while (next != end && *next == *first) ++next;
    return next;
}

}  // namespace

std::uint64_t hash_many_counts(const void* counts, std::size_t bytes) {
#if defined(__x86_64__)
    if (bytes > XXH3_MIDSIZE_MAX && __builtin_cpu_supports("avx2")) return hash_with_avx2(counts, bytes);
#endif
    return XXH3_64bits(counts, bytes);
}

template <class Count>
Row row_of_counts(std::span<const Count> counts, std::uint64_t type_size, ByteWriter& buffer) {
    if (type_size == 0) return {};
    char* const begin = buffer.room(counts.size() * max_varint_bytes + max_run_bytes);
    char* out = begin;
    const Count* const end = counts.data() + counts.size();
    for (const Count* first = counts.data(); first != end;) {
        const Count* next = end_of_run(first, end);
        if (*first <= 0) {
            while (next != end && *next <= 0) next = end_of_run(next, end);
            if (next == end) break;
        }
        const auto count = static_cast<std::uint64_t>(std::max<Count>(*first, 0));
        out = put_run(out, count * type_size, static_cast<std::uint64_t>(next - first));
        first = next;
    }
    return {begin, static_cast<std::size_t>(out - begin)};
}

template Row row_of_counts(std::span<const int>, std::uint64_t, ByteWriter&);
template Row row_of_counts(std::span<const long>, std::uint64_t, ByteWriter&);
template Row row_of_counts(std::span<const long long>, std::uint64_t, ByteWriter&);

}  // namespace a2ascope
