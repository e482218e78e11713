#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "view/allowance.hpp"

namespace a2ascope {

/// What every tab opens with.
void add_first_screens(Views& views, Allowance& allowance);

/// A part of an offline page that can be cut short. It adds its items, the most useful first, until the allowance is
/// spent, and `describe_cut` says what is missing if only so many were kept.
struct Topic {
    void (*add)(Views& views, Allowance& allowance);
    std::string (*describe_cut)(const Summary& summary, std::uint64_t kept_items);
};

/// Those that are usually small come first, so that the others get what they leave.
std::vector<Topic> further_topics();

}  // namespace a2ascope
