#pragma once

#include "survey/node_map.hpp"

namespace a2ascope {

/// Adds latency and bandwidth against message size to a survey, and the figures fitted to them and to its quiet pair.
void survey_messages(const TimeSlot& slot, const HostMap& hosts, const NodeHealth& health, Survey& survey);

/// Adds the collectives against size and rank count.
void survey_collectives(const TimeSlot& slot, const HostMap& hosts, Survey& survey);

}  // namespace a2ascope
