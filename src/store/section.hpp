#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "store/file.hpp"

// The outer layer of a profile, which docs/format.md describes: a header, then sections with checksums.

namespace a2ascope {

inline constexpr std::uint32_t profile_format_version = 1;

enum class SectionType : std::uint32_t {
    run = 1,
    ranks,
    stacks,
    tables,
    calls,
    point_to_point,
    rank_totals,
    end,
    findings
};

class SectionWriter {
public:
    explicit SectionWriter(const File& file);

    void write(SectionType type, std::string_view payload);

private:
    const File& file_;
    std::uint64_t offset_ = 0;
};

struct Section {
    SectionType type;
    std::string_view payload;
    bool intact;  ///< The payload matches its checksum.
    std::uint64_t next_offset;
};

/// Checks that this is a profile of a known version, and returns the offset of its first section.
std::uint64_t read_profile_header(const File& file);

/// Throws `Error` if the section's header is damaged or the file ends inside it. The payload lives in `buffer`.
Section read_section(const File& file, std::uint64_t offset, std::string& buffer);

}  // namespace a2ascope
