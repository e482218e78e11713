// Stands in for zstd and stores bytes as they are, so that a mutation changes a profile's data and not its packing.

#include <algorithm>
#include <cstddef>

namespace a2ascope::fuzz {

std::size_t pack_plainly(void* context, char* out, std::size_t room, const char* in,
                         std::size_t size) asm("__wrap_ZSTD_compress2");
std::size_t unpack_plainly(void* context, char* out, std::size_t room, const char* in,
                           std::size_t size) asm("__wrap_ZSTD_decompressDCtx");
unsigned long long unpacked_size(const char* in, std::size_t size) asm("__wrap_ZSTD_getFrameContentSize");

std::size_t pack_plainly(void* /*context*/, char* out, std::size_t room, const char* in, std::size_t size) {
    return static_cast<std::size_t>(std::copy_n(in, std::min(size, room), out) - out);
}

std::size_t unpack_plainly(void* context, char* out, std::size_t room, const char* in, std::size_t size) {
    return pack_plainly(context, out, room, in, size);
}

unsigned long long unpacked_size(const char* /*in*/, std::size_t size) {
    return size;
}

}  // namespace a2ascope::fuzz
