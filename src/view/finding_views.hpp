#pragma once

#include "analysis/summary.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {

/// What every tab knows of the findings: how many there are.
void write_finding_counts(JsonWriter& json, const Summary& summary);

/// The view `findings`.
void write_findings_view(JsonWriter& json, const Summary& summary);

/// The member `stack`, a line of text for each frame.
void write_frames(JsonWriter& json, const Stack& stack);

}  // namespace a2ascope
