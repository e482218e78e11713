#pragma once

#include <cstddef>
#include <cstdint>

#include "check/suppressions.hpp"

namespace a2ascope::check {

struct Settings {
    std::uint64_t hang_timeout_ns = 0;
    Suppressions suppressions;
    std::size_t threads_before_mpi = 1;
};

}  // namespace a2ascope::check
