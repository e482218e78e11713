#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace a2ascope {

class Packer {
public:
    Packer();

    /// Appends `bytes` as one zstd frame behind its length.
    void pack(std::string_view bytes, ByteWriter& out);
    /// Appends numbers as byte planes, since the high bytes of small numbers then cost next to nothing.
    void pack_column(std::span<const std::uint64_t> values, ByteWriter& out);

private:
    void compress(std::string_view bytes, int shortest_match, ByteWriter& out);

    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    std::vector<char> plane_;
    ByteWriter frame_;
};

class Unpacker {
public:
    Unpacker();

    /// Valid until the next call.
    std::string_view unpack(ByteReader& in);
    /// Fills `values`, whose size must be the column's.
    void unpack_column(ByteReader& in, std::span<std::uint64_t> values);

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
    std::string bytes_;
};

}  // namespace a2ascope
