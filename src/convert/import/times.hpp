#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "convert/import/text_file.hpp"

namespace a2ascope::importing {

/// Where a timing file has one call's times.
struct TimeBlock {
    Place place;
    std::uint64_t call = 0;
    std::uint64_t communicator = 0;
    std::uint64_t size = 0;
};

/// Appends the blocks of a timing file, without keeping their times. A last time that may lack digits is not counted.
void list_time_blocks(TextFile& in, std::uint64_t communicator, std::vector<TimeBlock>& blocks);

/// Reads the times of blocks, which is quick when they are asked for in their file's order.
class TimeReader {
public:
    /// Nanoseconds by communicator rank, valid until the next call.
    std::span<const std::uint64_t> read(const TimeBlock& block);

private:
    std::optional<TextFile> in_;
    std::vector<std::uint64_t> times_ns_;
    std::uint64_t total_ns_ = 0;
};

}  // namespace a2ascope::importing
