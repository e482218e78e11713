#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "placement/launch/nodes.hpp"
#include "placement/show/show.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

std::string format_factor(double factor) {
    return fmt::format("{:.{}f}", factor, factor < 10 ? 2 : 1);
}

void add_cost_table(Page& page, const PlacementPlan& plan, bool sets_sockets) {
    std::vector<TableRow> rows;
    const auto add = [&](const char* what, std::uint64_t LayoutCost::*figure) {
        rows.push_back({{what, format_bytes(plan.before.cost.*figure), format_bytes(plan.after.cost.*figure)}});
    };
    const auto is_present = [&](std::uint64_t LayoutCost::*figure) {
        return plan.before.cost.*figure > 0 || plan.after.cost.*figure > 0;
    };
    add("Through each call's busiest node", &LayoutCost::bottleneck_bytes);
    if (is_present(&LayoutCost::other_collective_bytes) || is_present(&LayoutCost::point_to_point_bytes)) {
        add("  in all-to-all calls", &LayoutCost::all_to_all_bytes);
        add("  in other collectives", &LayoutCost::other_collective_bytes);
        add("  point to point", &LayoutCost::point_to_point_bytes);
    }
    const auto add_time = [&] {
        if (!plan.before.predicted_ns || !plan.after.predicted_ns) return;
        rows.push_back({{"Their time at the surveyed bandwidth", format_time(*plan.before.predicted_ns),
                         format_time(*plan.after.predicted_ns)}});
    };
    if (plan.objective != Objective::side_by_side) add_time();
    if (plan.has_two_scores()) add("The same, if communicators work side by side", &LayoutCost::side_by_side_bytes);
    if (plan.objective == Objective::side_by_side) add_time();
    add("Between nodes", &LayoutCost::off_node_bytes);
    if (sets_sockets && is_present(&LayoutCost::cross_socket_bytes)) {
        add("Between the sockets of a node", &LayoutCost::cross_socket_bytes);
    }
    page.table({{"", Column::Kind::label}, {"Before"}, {"After"}}, rows);
}

void add_host_table(Page& page, const PlacementPlan& plan, std::size_t top) {
    constexpr std::size_t bar_columns = 16;
    const auto peak_of = [&](std::size_t node) {
        return std::max(plan.before.cost.loads[node].link_bytes(), plan.after.cost.loads[node].link_bytes());
    };
    std::vector<std::size_t> listed(plan.nodes.size());
    std::iota(listed.begin(), listed.end(), 0);
    std::ranges::stable_sort(listed, std::greater{}, peak_of);
    const std::uint64_t peak = peak_of(listed.front());
    listed.resize(std::min(top, listed.size()));
    std::ranges::sort(listed);

    std::vector<TableRow> rows;
    const auto add = [&](const std::string& name, const char* when, const NodeLoad& load, bool is_after) {
        const double share = ratio(load.link_bytes(), peak);
        rows.push_back({{name, when, format_count(load.ranks), format_bytes(load.on_node_bytes),
                         format_bytes(load.sent_off_node_bytes), format_bytes(load.received_off_node_bytes),
                         page.bar(is_after ? share : 0, is_after ? 0 : share, bar_columns)}});
    };
    for (const std::size_t node : listed) {
        add(plan.nodes[node].name, "before", plan.before.cost.loads[node], false);
        add("", "after", plan.after.cost.loads[node], true);
    }
    page.heading("Hosts");
    page.table({{"Host", Column::Kind::name},
                {"", Column::Kind::label},
                {"Ranks"},
                {"On-node"},
                {"Sent off"},
                {"Received"},
                {"", Column::Kind::label}},
               rows);
    if (listed.size() < plan.nodes.size()) {
        page.paragraph(
            fmt::format("These are the busiest of {}; --top lists more.", format_count(plan.nodes.size(), "host")));
    }
}

}  // namespace

std::string baseline_sentence(const PlacementPlan& plan) {
    const char* const hosts = plan.source == Allocation::Source::recorded    ? "as recorded"
                              : plan.source == Allocation::Source::host_file ? "from the host file"
                                                                             : "of this Slurm job";
    const char* const before = plan.baseline == Baseline::recorded ? "the recorded placement"
                               : plan.baseline == Baseline::renamed
                                   ? "the recorded placement, moved to these hosts"
                                   : "the hosts filled in order, as the recorded placement is unknown or does not fit";
    const std::uint32_t cores = plan.binding.cores_per_rank;
    return fmt::format("{}{} on {} {}. \"Before\" is {}.", format_count(plan.after.layout.node_of_rank.size(), "rank"),
                       cores > 1 ? fmt::format(" of {} cores", cores) : "", format_count(plan.nodes.size(), "host"),
                       hosts, before);
}

std::string gain_sentence(const PlacementPlan& plan, bool counts_sockets) {
    const std::optional<double> gain = plan.gain();
    if (!gain) return "Predicted gain: nothing goes between nodes any more.";
    if (counts_sockets ? !plan.moves_ranks() : plan.before.layout.node_of_rank == plan.after.layout.node_of_rank) {
        return plan.before.cost.bottleneck_bytes == 0 ? "No gain: nothing goes between nodes as it is."
                                                      : "No gain: no better placement was found.";
    }
    const std::string side_by_side = format_factor(plan.side_by_side_gain().value_or(*gain));
    if (side_by_side != format_factor(*gain)) {
        return fmt::format("Predicted gain: {}x if communicators work side by side, {}x if they take turns.",
                           side_by_side, format_factor(*gain));
    }
    if (*gain >= 1.005 && plan.objective == Objective::side_by_side && plan.has_two_scores()) {
        return fmt::format("Predicted gain: {}x if communicators work side by side.", side_by_side);
    }
    if (*gain >= 1.005) {
        return fmt::format("Predicted gain: {}x, where the busiest node's link sets the pace.", format_factor(*gain));
    }
    if (*gain > 0.995) return "Predicted gain: none at the busiest node, but traffic is more even or more local.";
    return fmt::format("For this objective, the busiest node of each call carries {}x as much.",
                       format_factor(ratio(plan.after.cost.bottleneck_bytes, plan.before.cost.bottleneck_bytes)));
}

std::string saving_sentence(const PlacementPlan& plan) {
    if (!plan.saving) return "";
    const std::optional<double> share = plan.saving->share_of_run;
    return fmt::format("If their transfer time follows these bytes, all-to-all calls save up to {} for each rank{}.",
                       format_time(plan.saving->per_rank_ns),
                       share ? fmt::format(", {} of the run", format_share(*share)) : "");
}

std::string text_plan(const PlacementPlan& plan, const std::optional<Launch>& launch, std::size_t top,
                      TextStyle style) {
    Page page(style);
    page.heading("Placement");
    page.paragraph(baseline_sentence(plan));
    page.blank_line();
    add_cost_table(page, plan, launch && launch->sets_sockets);
    page.blank_line();
    page.paragraph(gain_sentence(plan, !launch || launch->sets_sockets));
    if (plan.saving) page.paragraph(saving_sentence(plan));
    if (plan.source == Allocation::Source::recorded && plan.nodes.size() == 1) {
        page.paragraph("To plan for a cluster, name its hosts with --hostfile, as in a line 'node[1-4] slots=32'.");
    }
    add_host_table(page, plan, top);

    const std::vector<PlanCaveat> caveats = all_caveats(plan, launch);
    if (!caveats.empty()) page.heading("Caveats");
    for (const PlanCaveat& caveat : caveats) page.paragraph(caveat.message, "- ");

    if (!launch) {
        page.heading("Launch");
        page.paragraph("Add -o FILE to write this placement for a launcher.");
        return page.text();
    }
    page.heading(fmt::format("Launch ({})", launcher_name(launch->launcher)));
    // Past the page, which would cut a long line.
    return page.text() + std::string(Page::indent, ' ') + launch->line + '\n';
}

}  // namespace a2ascope
