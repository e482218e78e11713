#include "store/compression.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <new>

namespace a2ascope {
namespace {

constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t best_ratio = 32768;  // zstd's: 128 KiB from a block of 4 bytes.
constexpr int default_match = 0;
// Timings are noise around a level: short matches in them are chance, and cost more than the bytes they replace.
constexpr int long_match = 7;

std::size_t checked(std::size_t result) {
    if (ZSTD_isError(result) != 0) throw Error(std::string("zstd: ") + ZSTD_getErrorName(result));
    return result;
}

}  // namespace

Packer::Packer() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    if (!context_) throw std::bad_alloc();
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1));
}

void Packer::compress(std::string_view bytes, int shortest_match, ByteWriter& out) {
    if (bytes.size() > max_unpacked_bytes) throw Error("a part of the profile is larger than 1 GiB");
    if (bytes.empty()) return out.text({});
    checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, shortest_match));
    const std::size_t bound = ZSTD_compressBound(bytes.size());
    char* frame = frame_.room(bound);
    out.text({frame, checked(ZSTD_compress2(context_.get(), frame, bound, bytes.data(), bytes.size()))});
}

void Packer::pack(std::string_view bytes, ByteWriter& out) {
    compress(bytes, default_match, out);
}

void Packer::pack_column(std::span<const std::uint64_t> values, ByteWriter& out) {
    std::uint64_t used_bits = 0;
    for (const std::uint64_t value : values) used_bits |= value;
    const auto planes = static_cast<unsigned>(std::bit_width(used_bits) + 7) / 8;
    out.number(planes);
    plane_.resize(values.size());
    for (unsigned shift = 0; shift < 8 * planes; shift += 8) {
        std::transform(values.begin(), values.end(), plane_.begin(),
                       [shift](std::uint64_t value) { return static_cast<char>(value >> shift); });
        compress({plane_.data(), plane_.size()}, long_match, out);
    }
}

Unpacker::Unpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
}

std::string_view Unpacker::unpack(ByteReader& in) {
    const std::string_view frame = in.text();
    if (frame.empty()) return {};
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > std::min(max_unpacked_bytes, frame.size() * best_ratio)) throw Error("a compressed part is malformed");
    if (bytes_.size() < size) bytes_.resize(size);
    return {bytes_.data(),
            checked(ZSTD_decompressDCtx(context_.get(), bytes_.data(), size, frame.data(), frame.size()))};
}

void Unpacker::unpack_column(ByteReader& in, std::span<std::uint64_t> values) {
    std::fill(values.begin(), values.end(), 0);
    const unsigned planes = in.index(sizeof(std::uint64_t) + 1);
    for (unsigned shift = 0; shift < 8 * planes; shift += 8) {
        const std::string_view plane = unpack(in);
        if (plane.size() != values.size()) throw Error("a column has the wrong length");
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] |= std::uint64_t{static_cast<std::uint8_t>(plane[i])} << shift;
        }
    }
}

}  // namespace a2ascope
