#pragma once

#include "convert/call_table.hpp"
#include "convert/output.hpp"
#include "model/on_progress.hpp"

namespace a2ascope {

/// Writes the table's calls, whose profile must have timestamps, as Chrome's trace event JSON.
void write_perfetto_trace(Output& out, const Summary& summary, const CallTable& table,
                          const OnProgress& on_progress = ignore_progress);

}  // namespace a2ascope
