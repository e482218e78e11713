#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace a2ascope {

/// An all-to-all algorithm as users name it.
struct Algorithm {
    enum class Family : std::uint8_t { automatic, spread_out, pairwise, radix, sparse, shared };

    Family family = Family::automatic;
    std::uint32_t radix = 0;  ///< At least 2 for `Family::radix`, else 0.

    static constexpr Algorithm with_radix(std::uint32_t radix) { return {Family::radix, radix}; }
    static constexpr Algorithm bruck() { return with_radix(2); }

    /// Whether a `Schedule` describes it. `auto` is a choice among the others, and `shared` is not only messages.
    constexpr bool has_schedule() const { return family != Family::automatic && family != Family::shared; }
    /// "auto", "spread-out", "pairwise", "bruck" (radix 2), "radix:8", "sparse" or "shared".
    std::string name() const;

    friend constexpr bool operator==(Algorithm, Algorithm) = default;
};

/// For help texts and messages.
inline constexpr std::string_view algorithm_names = "auto, spread-out, pairwise, bruck, radix:R, sparse or shared";

/// Reads a name in any case, with spaces anywhere and `_` for `-`. Throws `Error` for any other text.
Algorithm parse_algorithm(std::string_view name);

}  // namespace a2ascope
