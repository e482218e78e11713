#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "analysis/patterns.hpp"

namespace a2ascope {

struct SizeClass {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
};

/// Class k has the messages of at least 2^k and less than 2^(k+1) bytes.
using SizeHistogram = std::array<SizeClass, 64>;

/// The non-empty blocks of all calls of the patterns.
SizeHistogram message_sizes(const Profile& profile, std::span<const Pattern> patterns);

}  // namespace a2ascope
