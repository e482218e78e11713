#pragma once

#include "analysis/summary.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {

// What the JSON report and the page have in common. Each adds members to the object that is being written.

void write_run(JsonWriter& json, const Summary& summary);
void write_times(JsonWriter& json, const CallTotals& totals, Known known);
void write_usage(JsonWriter& json, const Usage& usage);
void write_pattern(JsonWriter& json, const Profile& profile, const Pattern& pattern);
/// Where the application made the call.
void write_call_place(JsonWriter& json, const Stack& stack);
void write_stack(JsonWriter& json, const Stack& stack);
void write_algorithms(JsonWriter& json, const Summary& summary);
void write_hosts(JsonWriter& json, const Summary& summary);
void write_findings(JsonWriter& json, const Summary& summary);
void write_advice(JsonWriter& json, const Summary& summary);

}  // namespace a2ascope
