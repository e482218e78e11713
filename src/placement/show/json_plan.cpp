#include <array>

#include "placement/launch/nodes.hpp"
#include "placement/show/show.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 3> source_names{"recorded", "hostfile", "slurm"};
constexpr std::array<std::string_view, 3> baseline_names{"recorded", "renamed", "block"};
constexpr std::array<std::string_view, 3> binding_names{"none", "socket", "core"};

void write_layout_cost(JsonWriter& json, std::string_view key, const JudgedLayout& layout, bool counts_sockets) {
    const LayoutCost& cost = layout.cost;
    json.key(key).object([&] {
        json.member("bottleneck_bytes", cost.bottleneck_bytes);
        json.member("all_to_all_bytes", cost.all_to_all_bytes);
        json.member("other_collective_bytes", cost.other_collective_bytes);
        json.member("point_to_point_bytes", cost.point_to_point_bytes);
        json.member("side_by_side_bytes", cost.side_by_side_bytes);
        json.member("off_node_bytes", cost.off_node_bytes);
        json.member_if(counts_sockets, "cross_socket_bytes", cost.cross_socket_bytes);
        if (layout.predicted_ns) json.member("predicted_ns", *layout.predicted_ns);
    });
}

void write_node_load(JsonWriter& json, std::string_view key, const NodeLoad& load) {
    json.key(key).object([&] {
        json.member("ranks", load.ranks);
        json.member("on_node_bytes", load.on_node_bytes);
        json.member("sent_off_node_bytes", load.sent_off_node_bytes);
        json.member("received_off_node_bytes", load.received_off_node_bytes);
    });
}

void write_rank_places(JsonWriter& json, const PlacementPlan& plan, bool counts_sockets) {
    const std::vector<Seat> seats = seats_of(plan.nodes, plan.after.layout);
    json.key("placement").array([&] {
        for (Rank rank = 0; rank < seats.size(); ++rank) {
            const Node& node = plan.nodes[plan.after.layout.node_of_rank[rank]];
            json.object([&] {
                json.member("rank", rank);
                json.member("host", node.name);
                json.member_if(counts_sockets && node.socket_slots.size() > 1, "socket", seats[rank].socket);
                json.member("host_before", plan.nodes[plan.before.layout.node_of_rank[rank]].name);
            });
        }
    });
}

}  // namespace

void write_plan_members(JsonWriter& json, const PlacementPlan& plan, bool counts_sockets) {
    json.member("ranks", plan.after.layout.node_of_rank.size());
    json.member("cores_per_rank", plan.binding.cores_per_rank);
    json.member("hosts_from", source_names[static_cast<std::size_t>(plan.source)]);
    json.member("baseline", baseline_names[static_cast<std::size_t>(plan.baseline)]);
    write_layout_cost(json, "before", plan.before, counts_sockets);
    write_layout_cost(json, "after", plan.after, counts_sockets);
    json.member_if(plan.gain().has_value(), "predicted_gain", plan.gain().value_or(0));
    const std::optional<double> side_by_side_gain = plan.side_by_side_gain();
    json.member_if(side_by_side_gain.has_value(), "predicted_side_by_side_gain", side_by_side_gain.value_or(0));
    const PredictedSaving saving = plan.saving.value_or(PredictedSaving{});
    json.member_if(plan.saving.has_value(), "predicted_saving_per_rank_ns", saving.per_rank_ns);
    json.member_if(saving.share_of_run.has_value(), "predicted_share_of_run", saving.share_of_run.value_or(0));
    json.key("hosts").array([&] {
        for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
            json.object([&] {
                json.member("name", plan.nodes[node].name);
                json.member("slots", slots_of(plan.nodes[node]));
                write_node_load(json, "before", plan.before.cost.loads[node]);
                write_node_load(json, "after", plan.after.cost.loads[node]);
            });
        }
    });
}

void write_json_plan(std::ostream& out, const PlacementPlan& plan, const std::optional<Launch>& launch) {
    const bool counts_sockets = !launch || launch->sets_sockets;
    JsonWriter json(out);
    json.object([&] {
        write_plan_members(json, plan, counts_sockets);
        json.key("caveats").objects(all_caveats(plan, launch), [&](const PlanCaveat& caveat) {
            json.member("kind", caveat.kind);
            json.member("message", caveat.message);
        });
        if (launch) {
            json.member("launcher", launcher_name(launch->launcher));
            json.member("file", launch->path);
            json.member("binding", binding_names[static_cast<std::size_t>(launch->binding)]);
            json.member("launch_prefix", launch->prefix);
            json.member("launch_line", launch->line);
        }
        write_rank_places(json, plan, counts_sockets);
    });
}

}  // namespace a2ascope
