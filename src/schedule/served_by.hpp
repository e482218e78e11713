#pragma once

#include <algorithm>
#include <string>

#include "model/served_by.hpp"
#include "schedule/algorithm.hpp"

namespace a2ascope {

/// `auto` serves nothing itself.
constexpr ServedBy served_by(const Algorithm& algorithm) {
    switch (algorithm.family) {
        case Algorithm::Family::spread_out:
            return ServedBy::spread_out;
        case Algorithm::Family::pairwise:
            return ServedBy::pairwise;
        case Algorithm::Family::sparse:
            return ServedBy::sparse;
        case Algorithm::Family::shared:
            return ServedBy::shared;
        case Algorithm::Family::radix:  // No communicator has more ranks, and so any larger radix acts alike.
            return ServedBy{static_cast<std::uint32_t>(ServedBy::bruck) + std::min(algorithm.radix, 1U << 31) - 2};
        default:
            return ServedBy::library;
    }
}

/// An algorithm's name or "library"; empty for `not_asked`.
std::string name_of(ServedBy server);

}  // namespace a2ascope
