#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

struct Generator {
    std::string name;
    std::function<Profile(std::uint32_t ranks)> make;
    bool has_small_communicators = false;
};

/// Seeded, so each gives the same profile every time.
std::vector<Generator> generators();

/// Up to three random matrices on all ranks.
Profile random_profile(std::uint32_t ranks, std::uint32_t seed);

}  // namespace a2ascope
