#include "survey/surveyed_machine.hpp"

#include <algorithm>

#include "analysis/text.hpp"
#include "model/error.hpp"
#include "survey/survey_json.hpp"

namespace a2ascope {

Machine surveyed_machine(const std::filesystem::path& path) {
    const Survey survey = read_survey(path);
    const LinkFit& between = survey.between_nodes;
    const LinkFit& within = survey.within_node;
    if (between.latency_ns == 0 || between.bytes_per_s == 0) {
        throw Error("the survey " + printable(path.string()) + " has no speeds between nodes; make one " +
                    (survey.nodes.size() < 2 ? "on two nodes or more" : "with a larger --budget"));
    }
    Machine machine{.latency_ns = static_cast<double>(between.latency_ns),
                    .link_bytes_per_s = static_cast<double>(std::max(between.bytes_per_s, between.node_bytes_per_s))};
    if (within.latency_ns != 0) machine.node_latency_ns = static_cast<double>(within.latency_ns);
    if (within.bytes_per_s != 0)
        machine.copy_bytes_per_s = static_cast<double>(std::max(within.bytes_per_s, between.bytes_per_s));
    return machine;
}

}  // namespace a2ascope
