#include "placement/plan.hpp"

#include <algorithm>

#include "analysis/timing.hpp"
#include "model/error.hpp"
#include "placement/launch/nodes.hpp"
#include "placement/show/caveats.hpp"

namespace a2ascope {
namespace {

Binding wanted_binding(const std::optional<Binding>& recorded, Allocation::Source source, const BindingChoice& choice) {
    // Only a host file says that a slot is a core. Slurm's CPUs may be hardware threads.
    Binding binding = recorded.value_or(Binding{source == Allocation::Source::host_file ? BindTo::core : BindTo::none});
    if (binding.level == BindTo::none && choice.sockets.value_or(1) > 1) binding.level = BindTo::socket;
    if (choice.cores_per_rank) binding = {BindTo::core, *choice.cores_per_rank, binding.threads_per_core};
    if (choice.sockets) binding = {binding.level, binding.cores_per_rank, binding.threads_per_core};
    binding.level = choice.level.value_or(binding.level);
    binding.is_known = choice.level || (recorded && recorded->is_known);
    return binding;
}

/// Gives each node the sockets of the host that it stands in for, or else of the fullest one.
void add_sockets(PlacementPlan& plan, const Profile& profile, const HostMap& map,
                 const std::vector<std::uint32_t>& node_of_host, std::optional<std::uint32_t> stated_sockets) {
    if (plan.binding.level == BindTo::none || (map.hosts.empty() && !stated_sockets)) return;
    if (stated_sockets) {
        for (Node& node : plan.nodes) divide_into_sockets(node, std::vector<std::uint32_t>(*stated_sockets));
        return;
    }
    std::vector<const Host*> models(plan.nodes.size(), &fullest_host(map));
    for (std::size_t host = 0; host < node_of_host.size(); ++host) {
        const std::uint32_t node = node_of_host[host];
        if (slots_of(plan.nodes[node]) == map.hosts[host].ranks.size()) models[node] = &map.hosts[host];
    }
    for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
        // How the cores beyond the recorded ones are spread over sockets is unknown.
        if (plan.binding.level == BindTo::core && slots_of(plan.nodes[node]) > models[node]->ranks.size()) continue;
        divide_into_sockets(plan.nodes[node], ranks_by_socket(profile, *models[node]));
    }
}

Baseline baseline_of(const HostMap& map, const std::vector<Node>& nodes,
                     const std::vector<std::uint32_t>& node_of_host) {
    if (node_of_host.empty()) return Baseline::block;
    for (std::size_t host = 0; host < map.hosts.size(); ++host) {
        if (!is_same_host(map.hosts[host].name, nodes[node_of_host[host]].name)) return Baseline::renamed;
    }
    return Baseline::recorded;
}

std::optional<double> gain_between(std::uint64_t before, std::uint64_t after) {
    if (before == after) return 1.0;
    if (after == 0) return std::nullopt;
    return ratio(before, after);
}

double saved_share(std::uint64_t before, std::uint64_t after) {
    return after < before ? 1 - ratio(after, before) : 0;
}

/// Of the all-to-all calls' bytes through the busiest nodes: by the lesser score, unless the user chose one.
double saved_all_to_all_share(const PlacementPlan& plan, const Profile& profile, const OperationSet& all_to_all) {
    const double in_turn = saved_share(plan.before.cost.all_to_all_bytes, plan.after.cost.all_to_all_bytes);
    if (!plan.has_two_scores()) return in_turn;
    const auto side_by_side_bytes = [&](const JudgedLayout& judged) {
        if (judged.cost.all_to_all_bytes == judged.cost.bottleneck_bytes) return judged.cost.side_by_side_bytes;
        return cost_of(profile, {all_to_all, false}, plan.nodes, judged.layout).side_by_side_bytes;
    };
    const double side_by_side = saved_share(side_by_side_bytes(plan.before), side_by_side_bytes(plan.after));
    return plan.objective == Objective::side_by_side ? side_by_side : std::min(in_turn, side_by_side);
}

/// From the blocking all-to-all calls alone: other calls may overlap computation, or take their time in latency.
std::optional<PredictedSaving> predict_saving(const PlacementPlan& plan, const Selection& selection,
                                              const OperationSet& counted) {
    OperationSet all_to_all;
    std::uint64_t summed_ns = 0;
    for (const KindId kind : selection.kinds()) {
        const Operation operation = selection.profile().kinds[kind].operation;
        if (!operation.is_all_to_all() || !counted[operation.index()]) continue;
        all_to_all.set(operation.index());
        if (operation.form == Form::blocking) summed_ns += transfer_ns(selection.usage(kind));
    }
    if (plan.baseline == Baseline::block || summed_ns == 0) return std::nullopt;
    const double share = saved_all_to_all_share(plan, selection.profile(), all_to_all);
    if (share <= 0) return std::nullopt;

    const auto saved_ns = static_cast<std::uint64_t>(static_cast<double>(summed_ns) * share);
    const RunTime time = run_time(selection.profile());
    PredictedSaving saving{time.per_rank_ns(saved_ns)};
    if (time.has_elapsed) saving.share_of_run = std::min(1.0, time.share(saved_ns));
    return saving;
}

std::uint64_t link_time_ns(const LayoutCost& cost, Objective objective, double bytes_per_s) {
    constexpr double longest_ns = 1e19;  // It fits 64 bits.
    const std::uint64_t bytes = objective == Objective::side_by_side ? cost.side_by_side_bytes : cost.bottleneck_bytes;
    return static_cast<std::uint64_t>(std::min(1e9 * static_cast<double>(bytes) / bytes_per_s, longest_ns));
}

}  // namespace

std::optional<double> PlacementPlan::gain() const {
    if (objective == Objective::side_by_side) return side_by_side_gain();
    return gain_between(before.cost.bottleneck_bytes, after.cost.bottleneck_bytes);
}

std::optional<double> PlacementPlan::side_by_side_gain() const {
    return gain_between(before.cost.side_by_side_bytes, after.cost.side_by_side_bytes);
}

bool PlacementPlan::has_two_scores() const {
    return before.cost.side_by_side_bytes != before.cost.bottleneck_bytes ||
           after.cost.side_by_side_bytes != after.cost.bottleneck_bytes;
}

bool PlacementPlan::moves_ranks() const {
    return before.layout.node_of_rank != after.layout.node_of_rank ||
           !std::ranges::equal(seats_of(nodes, before.layout), seats_of(nodes, after.layout), {}, &Seat::socket,
                               &Seat::socket);
}

std::uint32_t PlacementPlan::most_ranks_on_node() const {
    return std::ranges::max(after.cost.loads, {}, &NodeLoad::ranks).ranks;
}

PlacementPlan plan_placement(const Profile& profile, const std::optional<Allocation>& allocation,
                             const PlanOptions& options) {
    if (profile.run.rank_count == 0 || !run_time(profile).known.bytes) {
        throw Error("the profile has no counts, which a placement needs");
    }
    const HostMap map = map_hosts(profile);
    const Allocation hosts = allocation ? *allocation : recorded_allocation(profile, map);
    const std::optional<Binding> recorded = recorded_binding(profile, map);

    PlacementPlan plan;
    plan.source = hosts.source;
    plan.objective = options.search.objective;
    plan.binding = wanted_binding(recorded, hosts.source, options.binding);
    plan.nodes = usable_nodes(profile, map, hosts, plan.binding, options.binding);
    const std::vector<std::uint32_t> node_of_host = stand_ins(map, plan.nodes).value_or(std::vector<std::uint32_t>{});
    add_sockets(plan, profile, map, node_of_host, options.binding.sockets);
    plan.baseline = baseline_of(map, plan.nodes, node_of_host);

    plan.before.layout = plan.baseline == Baseline::block ? block_layout(profile.run.rank_count, plan.nodes)
                                                          : recorded_layout(profile, map, plan.nodes, node_of_host);
    Placed placed = place_ranks(profile, options.traffic, plan.nodes, plan.before.layout, options.search);
    plan.before.cost = std::move(placed.start_cost);
    plan.after = {std::move(placed.layout), std::move(placed.cost)};
    const Selection everything(profile);
    plan.saving = predict_saving(plan, everything, options.traffic.operations);

    // The profile vouches for as many cores as it used. Slots for ranks of several cores were counted as cores.
    if (recorded && plan.binding.level == BindTo::core && plan.binding.cores_per_rank == 1 && !options.binding.level &&
        !options.binding.cores_per_rank && plan.most_ranks_on_node() > fullest_host(map).ranks.size()) {
        plan.binding.level = options.binding.sockets.value_or(1) > 1 ? BindTo::socket : BindTo::none;
        plan.binding.is_known = false;
    }
    plan.caveats = describe_plan_caveats(plan, everything, map, options);
    if (options.link_bytes_per_s) {
        plan.before.predicted_ns = link_time_ns(plan.before.cost, plan.objective, *options.link_bytes_per_s);
        plan.after.predicted_ns = link_time_ns(plan.after.cost, plan.objective, *options.link_bytes_per_s);
    }
    return plan;
}

}  // namespace a2ascope
