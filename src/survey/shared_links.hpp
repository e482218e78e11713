#pragma once

#include "survey/node_map.hpp"

namespace a2ascope {

/// Adds the quiet pair and the shifted and random pairings to a survey of two nodes or more, and what they show.
void survey_shared_links(const TimeSlot& slot, const HostMap& hosts, const NodeHealth& health, Survey& survey);

}  // namespace a2ascope
