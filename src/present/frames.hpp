#pragma once

#include <string>

#include "analysis/call_sites.hpp"

namespace a2ascope {

/// "function (file.c:12)", "function (libx.so+0x1a2b)" or "libx.so+0x1a2b", in at most `width` columns. A long C++ name
/// loses its parameters and template arguments first.
std::string describe_frame(const Frame& frame, std::size_t width);

/// "MPI_Alltoallv in function (file.c:12)", for use in a sentence.
std::string describe_site(const CallSite& site, const StackIndex& stacks);

}  // namespace a2ascope
