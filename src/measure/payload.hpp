#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/run_info.hpp"

namespace a2ascope {

/// The contents of a block depend on all of these and on the place in it, so stale and misplaced data are wrong too.
struct BlockIdentity {
    std::uint64_t call;
    Rank sender;
    Rank receiver;
};

void fill_block(std::span<char> block, BlockIdentity identity);

std::optional<std::size_t> first_wrong_byte(std::span<const char> block, BlockIdentity identity);

}  // namespace a2ascope
