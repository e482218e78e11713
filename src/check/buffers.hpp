#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "check/datatype.hpp"
#include "model/finding.hpp"

namespace a2ascope::check {

/// Where the blocks of a send or receive buffer lie. Its contents are never read.
struct Buffer {
    std::uint32_t blocks = 0;
    Amounts amounts;
    std::int64_t address = 0;
    /// In extents, or in bytes if each block has its own type. Without them, blocks follow each other.
    Numbers displacements;
    const int* neighbors = nullptr;  ///< If given, a block whose entry is negative is not used.
};

/// What is wrong with one rank's arguments.
struct Fault {
    FindingKind kind;
    std::string text;  ///< Follows "rank 3 ".
    bool is_about_freed_handle = false;
};

/// Finds negative counts, null buffers, and bytes that are received twice or both sent and received.
std::optional<Fault> check_buffers(const Buffer& send, const Buffer& receive);

}  // namespace a2ascope::check
