#include "view/placement_views.hpp"

#include "placement/show/show.hpp"

namespace a2ascope {
namespace {

// Beyond that, the default effort takes longer than a page should.
constexpr std::uint32_t most_ranks_for_full_search = 512;
constexpr double hurried_effort_times_ranks = 200;  // The default grows in step with the ranks.

HostMap hosts_in(const PlacementPlan& plan, const Layout& layout) {
    HostMap map{{}, layout.node_of_rank};
    for (const Node& node : plan.nodes) map.hosts.push_back({node.name, {}});
    for (Rank rank = 0; rank < map.host_of_rank.size(); ++rank) map.hosts[map.host_of_rank[rank]].ranks.push_back(rank);
    return map;
}

}  // namespace

PlacementViews::PlacementViews(const Summary& summary, const std::optional<Machine>& surveyed)
    : is_hurried_(summary.profile.run.rank_count > most_ranks_for_full_search) {
    PlanOptions options{.traffic = {.operations = summary.selection.operations()}};
    if (surveyed) options.link_bytes_per_s = surveyed->link_bytes_per_s;
    if (is_hurried_) options.search.effort = hurried_effort_times_ranks / summary.profile.run.rank_count;
    try {
        plan_ = plan_placement(summary.profile, std::nullopt, options);
    } catch (const Error& error) {
        failure_ = error.what();
        return;
    }
    const WorldMatrix traffic = placed_traffic(summary.profile, options.traffic);
    maps_ = {TiledMap(map_by_host(traffic, hosts_in(*plan_, plan_->before.layout))),
             TiledMap(map_by_host(traffic, hosts_in(*plan_, plan_->after.layout)))};
}

bool PlacementViews::has_map(const Query& query) {
    const std::string_view subject = query.text("of");
    return subject == "before" || subject == "after" || subject == "placed";
}

void PlacementViews::write(JsonWriter& json) const {
    if (!plan_) return json.member("failure", failure_);
    write_plan_members(json, *plan_);
    json.member("hurried", is_hurried_);
    json.member("moves_ranks", plan_->moves_ranks());
    json.member("gain_sentence", gain_sentence(*plan_));
    json.member("saving_sentence", saving_sentence(*plan_));
    json.key("caveats").array([&] {
        for (const PlanCaveat& caveat : plan_->caveats) json.value(caveat.message);
    });
}

const TiledMap& PlacementViews::map_of(const Query& query) const {
    if (!plan_) throw Error(failure_);
    return maps_[query.text("of") == "after" ? 1 : 0];
}

Distribution PlacementViews::distribution() const {
    if (!plan_) throw Error(failure_);
    Distribution both = map_distribution(maps_[0].map());
    for (const ValueCount& count : map_distribution(maps_[1].map())) both.push_back(count);
    return distribution_of(std::move(both));
}

}  // namespace a2ascope
