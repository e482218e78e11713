#include "view/topics.hpp"

#include <array>

#include "view/items.hpp"
#include "view/left_out.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 3> pattern_sorts{"", "bytes", "time"};
constexpr std::uint32_t unzoomed_cells = 512;

/// The sums and the first page of patterns.
void add_main_maps(const Summary& summary, Items& items, std::uint32_t cells) {
    if (!summary.patterns.empty()) {
        items.add_maps(map_query("sum"), cells);
        items.add_pattern(1, cells);
    }
    if (summary.point_to_point.bytes > 0) items.add_maps(map_query("p2p"), cells);
    items.add_pattern_page({"patterns"}, cells);
}

void add_placement_maps(Views& views, Allowance& allowance, std::uint32_t cells) {
    if (!views.placement().has_plan()) return;
    allowance.add(Query{"scales"}.with("of", "placed"));
    for (const char* stage : {"before", "after"}) Items(views, allowance).add_map(map_query(stage), cells);
}

void add_patterns(Views& views, Allowance& allowance) {
    Items items(views, allowance);
    for (std::uint32_t page = 0; std::size_t{page} * patterns_per_page < views.summary().patterns.size(); ++page) {
        for (const std::string_view sort : pattern_sorts) {
            items.add_pattern_page(Query{"patterns"}.with("sort", sort).with("page", page), unzoomed_cells);
        }
        if (!allowance.end_item()) return;
    }
}

/// The filters of the Calls tab: those that it offers, and the links from the first patterns.
std::vector<Filter> call_filters(const Views& views) {
    std::vector<Filter> filters = views.filters().offered(false);
    for (const Pattern& pattern : views.summary().patterns) filters.push_back({.pattern = pattern.number});
    return filters;
}

void add_filters(Views& views, Allowance& allowance) {
    Items items(views, allowance);
    const std::vector<Filter> of_patterns = views.filters().offered(true);
    const std::vector<Filter> of_calls = call_filters(views);
    for (std::size_t index = 0; index < of_calls.size() && !allowance.is_spent(); ++index) {
        items.add_call_lists(of_calls[index]);
        if (index >= of_patterns.size()) continue;
        for (const std::string_view sort : pattern_sorts) {
            items.add_pattern_page(of_patterns[index].applied_to({"patterns"}).with("sort", sort), unzoomed_cells);
        }
        items.add_maps(of_patterns[index].applied_to(map_query("sum")), unzoomed_cells);
    }
    // Only now the further pages of each, and the calls that their patterns link to.
    for (const Filter& filter : of_patterns) {
        if (allowance.is_spent()) return;
        for (const Pattern& pattern : views.filters().patterns(filter)) {
            items.add_call_lists({filter.operation, filter.communicator, filter.site, pattern.number});
        }
        for (const std::string_view sort : pattern_sorts) {
            const Query query = filter.applied_to({"patterns"}).with("sort", sort);
            std::uint32_t page = 0;
            while (items.add_pattern_page(query.with("page", page), unzoomed_cells)) ++page;
        }
    }
}

void add_zoom(Views& views, Allowance& allowance) {
    const Summary& summary = views.summary();
    if (summary.profile.run.rank_count <= tile_cells) return;
    Items items(views, allowance);
    if (!summary.patterns.empty()) items.add_pattern(1, max_ranks);
    add_main_maps(summary, items, max_ranks);
    add_placement_maps(views, allowance, max_ranks);
    for (const Filter& filter : views.filters().offered(true)) {
        items.add_maps(filter.applied_to(map_query("sum")), max_ranks);
    }
    for (const Pattern& pattern : summary.patterns) {
        if (allowance.is_spent()) return;
        items.add_pattern(pattern.number, max_ranks);
    }
}

void add_counts(Views& views, Allowance& allowance) {
    const Summary& summary = views.summary();
    for (const KindId kind : summary.selection.kinds()) {
        if (summary.profile.kinds[kind].pattern != no_id) Items(views, allowance).add_counts(kind);
    }
}

void add_call_pages(Views& views, Allowance& allowance, const Filter& filter) {
    bool has_more = true;
    for (std::uint32_t page = 0; has_more; ++page) {
        has_more = Items(views, allowance).add_call_page(filter, page);
        if (filter.admits_all()) allowance.end_item();
    }
}

void add_lists(Views& views, Allowance& allowance) {
    add_call_pages(views, allowance, {});
    for (const Filter& filter : call_filters(views)) add_call_pages(views, allowance, filter);
    for (const Filter& filter : views.filters().offered(true)) {
        if (allowance.is_spent()) return;
        for (const Pattern& pattern : views.filters().patterns(filter)) {
            if (pattern.usage.calls <= calls_per_page) continue;
            add_call_pages(views, allowance, {filter.operation, filter.communicator, filter.site, pattern.number});
        }
    }
}

void add_calls(Views& views, Allowance& allowance) {
    Items items(views, allowance);
    const std::span<const std::uint32_t> longest = views.calls().listed(Query{"calls"}.with("order", "longest"));
    for (const std::uint32_t id : longest.first(std::min<std::size_t>(longest.size(), longest_calls_first))) {
        items.add_call(id);
        if (!allowance.end_item()) return;
    }
    for (std::uint32_t id = 0; id < views.calls().index().calls().size(); ++id) {
        items.add_call(id);
        if (!allowance.end_item()) return;
    }
}

void add_guide(Views& views, Allowance& allowance) {
    for (const Query& query : views.guide().offline_queries()) allowance.add(query);
}

}  // namespace

void add_first_screens(Views& views, Allowance& allowance) {
    const Summary& summary = views.summary();
    Items items(views, allowance);
    for (const char* view : {"run", "ranks", "findings"}) allowance.add({view});
    add_main_maps(summary, items, tile_cells);
    allowance.add(Query{"scales"}.with("of", "all"));
    if (!summary.host_map.hosts.empty()) allowance.add(Query{"scales"}.with("of", "all").with("cells", "hosts"));
    items.add_call_lists({});
    if (!views.calls().index().calls().empty()) items.add_call(0);
    allowance.add({"placement"});
    add_placement_maps(views, allowance, tile_cells);
}

std::vector<Topic> further_topics() {
    return {{add_patterns, cut_patterns}, {add_guide, cut_guide}, {add_filters, cut_filters}, {add_counts, cut_counts},
            {add_lists, cut_lists},       {add_zoom, cut_zoom},   {add_calls, cut_calls}};
}

}  // namespace a2ascope
