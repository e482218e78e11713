#include "store/section.hpp"

#include <array>
#include <cstddef>

#include "model/error.hpp"
#include "model/hash.hpp"

namespace a2ascope {
namespace {

// As in PNG, the first byte and the line ends show up a transfer in text mode.
constexpr std::array<char, 8> magic{'\x89', 'A', '2', 'A', '\r', '\n', '\x1a', '\n'};

struct FileHeader {
    std::array<char, 8> mark = magic;
    std::uint32_t version = profile_format_version;
    std::uint32_t inverted_version = ~profile_format_version;
};

struct SectionHeader {
    SectionType type;
    std::uint32_t size;
    std::uint64_t payload_checksum;
    std::uint64_t checksum;
};

/// Seeded with the offset, so that a section in the wrong place is not taken for the one that belongs there.
std::uint64_t checksum_of(const SectionHeader& header, std::uint64_t offset) {
    return XXH3_64bits_withSeed(&header, offsetof(SectionHeader, checksum), offset);
}

}  // namespace

SectionWriter::SectionWriter(const File& file) : file_(file), offset_(sizeof(FileHeader)) {
    file_.write_at(0, bytes_of(FileHeader{}));
}

void SectionWriter::write(SectionType type, std::string_view payload) {
    SectionHeader header{type, narrow<std::uint32_t>(payload.size()), hash_bytes(payload), 0};
    header.checksum = checksum_of(header, offset_);
    file_.write_at(offset_, bytes_of(header));
    file_.write_at(offset_ + sizeof header, payload);
    offset_ += sizeof header + payload.size();
}

std::uint64_t read_profile_header(const File& file) {
    FileHeader header{};
    const std::size_t size = file.read_at(0, writable_bytes_of(header));
    const std::string name = file.path().string();
    if (size == 0) throw Error(name + " is empty, not an a2ascope profile");
    if (header.mark != magic) throw Error(name + " is not an a2ascope profile, or its first bytes are damaged");
    if (size < sizeof header) throw Error(name + " is damaged: it is cut off inside its header");
    if (header.inverted_version != ~header.version) throw Error(name + " is damaged: its version is unreadable");
    if (header.version != profile_format_version) {
        throw Error(name + " has format version " + std::to_string(header.version) + ", and this a2ascope reads " +
                    std::to_string(profile_format_version) + ": use a newer a2ascope");
    }
    return sizeof header;
}

Section read_section(const File& file, std::uint64_t offset, std::string& buffer) {
    SectionHeader header{};
    const bool whole = file.read_at(offset, writable_bytes_of(header)) == sizeof header;
    if (whole && header.checksum != checksum_of(header, offset)) throw Error("a section's header fails its checksum");
    const std::uint64_t next_offset = offset + sizeof header + header.size;
    if (!whole || next_offset > file.size()) throw Error("the file is cut off");
    buffer.resize(header.size);
    file.read_at(offset + sizeof header, buffer);
    return {header.type, buffer, hash_bytes(buffer) == header.payload_checksum, next_offset};
}

}  // namespace a2ascope
