#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "view/allowance.hpp"

namespace a2ascope {

/// A part of an offline page that can be cut short.
struct Topic {
    /// Adds its items, the most useful first, until the allowance is spent.
    void (*add)(Views& views, Allowance& allowance);
    /// Says what is missing if only so many items were kept.
    std::string (*describe_cut)(const Views& views, std::uint64_t kept_items);
};

/// What every tab opens with.
void add_first_screens(Views& views, Allowance& allowance);

/// Those that are usually small come first, so that the others get what they leave.
std::vector<Topic> further_topics();

}  // namespace a2ascope
