#pragma once

#include "convert/call_table.hpp"
#include "convert/output.hpp"

namespace a2ascope {

/// Writes the table's calls, whose profile must have timestamps, as Chrome's trace event JSON.
void write_perfetto_trace(Output& out, const Summary& summary, const CallTable& table);

}  // namespace a2ascope
