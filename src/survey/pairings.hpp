#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace a2ascope {

/// Between two nodes, or two ranks.
struct Flow {
    std::uint32_t from = 0;
    std::uint32_t to = 0;

    friend auto operator<=>(const Flow&, const Flow&) = default;
};

/// Flows that run at once. No two have an end in common, so that only what lies between their ends can be shared.
using Pairing = std::vector<Flow>;

/// Every two of `count` meet once, in `count` rounds, or one fewer if that is even.
std::vector<Pairing> round_robin(std::uint32_t count);

/// Every second block of `shift` sends to the block after it.
Pairing shifted_pairing(std::uint32_t count, std::uint32_t shift);

Pairing random_pairing(std::uint32_t count, std::uint32_t seed);

Pairing reversed(Pairing pairing);

}  // namespace a2ascope
