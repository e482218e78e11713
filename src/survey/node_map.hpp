#pragma once

#include <set>

#include "survey/node_flows.hpp"
#include "survey/survey.hpp"

namespace a2ascope {

/// The map grows with their square. It is of the first so many.
inline constexpr std::uint32_t most_mapped_nodes = 2048;

/// What later measurements must keep clear of, if they are to show the machine and not its faults.
struct NodeHealth {
    Flow typical{0, 1};
    std::set<std::uint32_t> slow_nodes;
    std::set<Flow> slow_links;

    bool is_sound(Flow flow) const {
        return !slow_nodes.contains(flow.from) && !slow_nodes.contains(flow.to) && !slow_links.contains(flow);
    }
};

/// Adds the map to a survey of two nodes or more, with the slow nodes and links in it.
NodeHealth survey_node_map(const TimeSlot& slot, const HostMap& hosts, Survey& survey);

}  // namespace a2ascope
