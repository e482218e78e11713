#pragma once

#include "convert/peer_export/leads.hpp"
#include "convert/peer_export/series.hpp"

namespace a2ascope::peer_export {

/// Execution and late-arrival times. The format cannot say that a time is unknown, so a call that only some of its
/// ranks timed is left out; returns how many were.
std::uint64_t write_time_files(const Series& series, const Lead& lead);

/// Locations and `comm_data`.
void write_location_files(const Series& series, const Lead& lead);

void write_backtrace_files(const Series& series, const Lead& lead);

}  // namespace a2ascope::peer_export
