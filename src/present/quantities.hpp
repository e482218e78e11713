#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analysis/amounts.hpp"
#include "model/profile.hpp"

namespace a2ascope {

/// "12.5%". Only nothing is "0%" and only everything is "100%".
std::string format_share(double share);
/// "2027-01-02 11:58 UTC".
std::string format_date(std::uint64_t unix_ns);

}  // namespace a2ascope
