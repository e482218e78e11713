#pragma once

#include <string_view>

#include "analysis/heat_map.hpp"
#include "analysis/summary.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {

/// The view `run`: all that the Overview shows, and what every other tab needs to know. `name` is the profile's.
void write_run_view(JsonWriter& json, const Summary& summary, std::string_view name);

/// The view `ranks`: the totals of each host and rank, and the sizes of messages. `sum` is by rank.
void write_ranks_view(JsonWriter& json, const Summary& summary, const HeatMap& sum);

}  // namespace a2ascope
