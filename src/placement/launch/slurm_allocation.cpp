#include <fmt/core.h>

#include "model/error.hpp"
#include "placement/launch/allocation.hpp"
#include "placement/launch/host_names.hpp"

namespace a2ascope {
namespace {

/// Reads "40(x3),16".
std::vector<std::uint32_t> expand_slurm_counts(std::string_view list) {
    std::vector<std::uint32_t> counts;
    while (!list.empty()) {
        std::string_view item = take_until(list, ",");
        std::uint32_t times = 1;
        if (const std::size_t bracket = item.find("(x"); bracket != std::string_view::npos && item.ends_with(')')) {
            times = parse_amount(item.substr(bracket + 2, item.size() - bracket - 3), "a number of nodes");
            item = item.substr(0, bracket);
        }
        if (counts.size() + times > max_hosts) throw Error("it is for too many nodes");
        counts.insert(counts.end(), times, parse_amount(item, "a count"));
    }
    return counts;
}

template <class Expand>
auto expand_variable(const Environment& environment, const char* name, Expand expand) {
    try {
        return expand(environment(name));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
    }
}

}  // namespace

std::optional<Allocation> slurm_allocation(const Environment& environment) {
    const char* const list = environment("SLURM_JOB_NODELIST").empty() ? "SLURM_NODELIST" : "SLURM_JOB_NODELIST";
    const std::vector<std::string> names = expand_variable(environment, list, expand_host_list);
    if (names.empty()) return std::nullopt;

    std::vector<std::uint32_t> tasks = expand_variable(environment, "SLURM_TASKS_PER_NODE", expand_slurm_counts);
    std::vector<std::uint32_t> cpus = expand_variable(environment, "SLURM_JOB_CPUS_PER_NODE", expand_slurm_counts);
    // Inside a step, the tasks are those of the step's nodes.
    if (tasks.size() != names.size()) tasks.assign(names.size(), 0);
    if (cpus.empty()) cpus.assign(names.size(), 0);
    if (cpus.size() != names.size()) {
        throw Error(
            fmt::format("{} has {} nodes, but SLURM_JOB_CPUS_PER_NODE is for {}", list, names.size(), cpus.size()));
    }
    Allocation allocation{Allocation::Source::slurm, {}};
    for (std::size_t node = 0; node < names.size(); ++node) {
        allocation.hosts.push_back({names[node], cpus[node], tasks[node]});
    }
    return allocation;
}

}  // namespace a2ascope
