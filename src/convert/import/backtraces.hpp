#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "convert/import/text_file.hpp"
#include "model/stack.hpp"

namespace a2ascope::importing {

struct Backtrace {
    std::string executable;
    Stack stack;  ///< Without the profiler's own frames.
};

/// The use of a stack on one communicator.
struct TraceContext {
    Place place;
    std::uint64_t communicator = 0;
    std::uint32_t stack = 0;
};

/// Reads a backtrace file up to its first context.
Backtrace read_backtrace(TextFile& in);

/// Reads the rest of it.
void read_contexts(TextFile& in, std::uint32_t stack,
                   const std::function<void(const NumberList& calls, const TraceContext&)>& take);

}  // namespace a2ascope::importing
