#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

struct MismatchedPair {
    Rank sender = 0;
    Rank receiver = 0;
    std::uint64_t sent_bytes = 0;
    std::uint64_t expected_bytes = 0;

    friend bool operator==(const MismatchedPair&, const MismatchedPair&) = default;
};

/// By position, whether each rank of the group recorded these calls.
std::vector<bool> recorded_positions(const Profile& profile, const CallKind& kind);

/// The pair with the lowest sender, then receiver, that disagrees on its bytes. Ranks that did not record the call
/// disagree with nobody.
std::optional<MismatchedPair> first_mismatch(const Profile& profile, const CallKind& kind);

}  // namespace a2ascope
