#pragma once

#include <cstdio>

namespace a2ascope::check {

/// Flushes the stream. If it is a pipe, waits until the other end has read everything, or has stopped reading.
void await_reader(std::FILE* stream);

}  // namespace a2ascope::check
