#pragma once

#include <cstdint>

#include "analysis/hosts.hpp"
#include "measure/world.hpp"

namespace a2ascope {

/// Where the ranks run. Only rank 0 gets it.
HostMap gather_hosts(World& world);

/// Throws `JobError` unless every host has room for what its ranks are about to allocate, `bytes` being this one's.
void require_memory(World& world, std::uint64_t bytes);

}  // namespace a2ascope
