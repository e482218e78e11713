#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/hosts.hpp"
#include "measure/world.hpp"

namespace a2ascope {

/// Where the ranks run. Only rank 0 gets it.
HostMap gather_hosts(World& world);

/// Throws `JobError` unless every host has room for what its ranks are about to allocate, `bytes` being this one's.
/// Its message ends with `remedy`.
void require_memory(World& world, std::uint64_t bytes, std::string_view remedy = "lower --bytes or --scale-bytes");

}  // namespace a2ascope
