#include "view/topics.hpp"

#include <fmt/core.h>

#include <array>

#include "present/quantities.hpp"
#include "view/kind_views.hpp"
#include "view/tiles.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 3> pattern_sorts{"", "bytes", "time"};
constexpr std::array<std::string_view, 2> call_orders{"", "longest"};
constexpr std::uint32_t unzoomed_cells = 512;
constexpr std::uint64_t work_per_tile = 8192;
constexpr std::uint64_t work_per_rank = 16;  // Of making a map, or a page of counts.
constexpr std::uint32_t longest_calls_first = 100;

/// Adds the tile and, unless it is flat, those below it down to `lowest_level`.
void add_tiles(Views& views, Allowance& allowance, const Query& map_query, Tile tile, std::uint32_t lowest_level) {
    const HeatMap& map = views.map_of(map_query);
    if (allowance.is_spent() || !is_on_map(map, tile)) return;
    allowance.add(map_query.renamed("tile").with("level", tile.level).with("x", tile.x).with("y", tile.y));
    // The page starts from any level at which one tile holds the whole map.
    if (tile.level <= lowest_level || (tile.level <= level_within(map, tile_cells) && flat_value(map, tile))) return;
    allowance.charge(work_per_tile);
    for (std::uint32_t quarter = 0; quarter < 4; ++quarter) {
        const Tile child{tile.level - 1, 2 * tile.x + quarter / 2, 2 * tile.y + quarter % 2};
        add_tiles(views, allowance, map_query, child, lowest_level);
    }
}

/// The map with at most `cells` along a side.
void add_map(Views& views, Allowance& allowance, const Query& query, std::uint32_t cells) {
    cells = std::min(cells, views.summary().profile.run.rank_count);
    allowance.once(query.with("within", cells).key(), [&] {
        for (const char* view : {"map", "axes", "scales"}) allowance.add(query.renamed(view));
        const HeatMap& map = views.map_of(query);
        allowance.charge(work_per_rank * views.summary().profile.run.rank_count);
        add_tiles(views, allowance, query, {level_within(map, coarsest_map_cells)}, level_within(map, cells));
    });
}

/// The map in each kind of cells that the page offers for it.
void add_maps(Views& views, Allowance& allowance, const Query& query, std::uint32_t cells) {
    const Summary& summary = views.summary();
    add_map(views, allowance, query, cells);
    if (!summary.host_map.hosts.empty()) add_map(views, allowance, query.with("cells", "hosts"), cells);
    if (query.text("of") == "sum" || query.text("of") == "p2p") return;
    const Pattern& pattern = find_pattern(summary.patterns, query.number("of"));
    if (summary.profile.matrix(pattern.matrix).ranks.size() < summary.profile.run.rank_count) {
        add_map(views, allowance, query.with("cells", "members"), cells);
    }
}

Query map_query(std::string_view subject) {
    return Query{"map"}.with("of", subject);
}

void add_pattern(Views& views, Allowance& allowance, std::uint32_t number, std::uint32_t cells) {
    allowance.add(Query{"pattern"}.with("id", number));
    add_maps(views, allowance, map_query(std::to_string(number)), cells);
}

/// Returns whether the page is full, so that another may follow.
bool add_pattern_page(Views& views, Allowance& allowance, const Query& query, std::uint32_t cells) {
    allowance.add(query);
    const std::span<const Pattern* const> listed = views.patterns().listed(query);
    for (const Pattern* pattern : listed) add_pattern(views, allowance, pattern->number, cells);
    return listed.size() == patterns_per_page;
}

/// The sums and the first page of patterns.
void add_main_maps(Views& views, Allowance& allowance, std::uint32_t cells) {
    const Summary& summary = views.summary();
    if (!summary.patterns.empty()) {
        add_pattern(views, allowance, 1, cells);
        add_maps(views, allowance, map_query("sum"), cells);
    }
    if (summary.point_to_point.bytes > 0) add_maps(views, allowance, map_query("p2p"), cells);
    add_pattern_page(views, allowance, {"patterns"}, cells);
}

void add_placement_maps(Views& views, Allowance& allowance, std::uint32_t cells) {
    if (!views.placement().has_plan()) return;
    allowance.add(Query{"scales"}.with("of", "placed"));
    for (const char* stage : {"before", "after"}) add_map(views, allowance, map_query(stage), cells);
}

void add_call(Views& views, Allowance& allowance, std::uint32_t id) {
    allowance.add(Query{"call"}.with("id", id));
    const KindId kind = views.calls().calls()[id].kind;
    allowance.add(Query{"kind"}.with("id", kind));
    if (const std::uint32_t pattern = views.filters().of_kind(kind).pattern; pattern != 0) {
        allowance.once("pattern of kind " + std::to_string(kind),
                       [&] { add_pattern(views, allowance, pattern, tile_cells); });
    }
}

void add_call_lists(Views& views, Allowance& allowance, const Filter& filter) {
    allowance.once(filter.applied_to({"lists"}).key(), [&] {
        allowance.add(filter.applied_to({"timeline"}));
        for (const std::string_view order : call_orders)
            allowance.add(filter.applied_to({"calls"}).with("order", order));
        allowance.charge(4 * views.calls().calls().size());
    });
}

void add_patterns(Views& views, Allowance& allowance) {
    for (std::uint32_t page = 0; std::size_t{page} * patterns_per_page < views.summary().patterns.size(); ++page) {
        for (const std::string_view sort : pattern_sorts) {
            add_pattern_page(views, allowance, Query{"patterns"}.with("sort", sort).with("page", page), unzoomed_cells);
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
    const std::vector<Filter> of_patterns = views.filters().offered(true);
    const std::vector<Filter> of_calls = call_filters(views);
    for (std::size_t index = 0; index < of_calls.size() && !allowance.is_spent(); ++index) {
        add_call_lists(views, allowance, of_calls[index]);
        if (index >= of_patterns.size()) continue;
        allowance.charge(8 * views.summary().profile.kinds.size());
        for (const std::string_view sort : pattern_sorts) {
            const Query query = of_patterns[index].applied_to({"patterns"}).with("sort", sort);
            add_pattern_page(views, allowance, query, unzoomed_cells);
        }
        add_maps(views, allowance, of_patterns[index].applied_to(map_query("sum")), unzoomed_cells);
    }
    // Only now the further pages of each, and the calls that their patterns link to.
    for (const Filter& filter : of_patterns) {
        if (allowance.is_spent()) return;
        for (const Pattern& pattern : views.filters().patterns(filter)) {
            add_call_lists(views, allowance, {filter.operation, filter.communicator, filter.site, pattern.number});
        }
        for (const std::string_view sort : pattern_sorts) {
            const Query query = filter.applied_to({"patterns"}).with("sort", sort);
            for (std::uint32_t page = 0; !allowance.is_spent(); ++page) {
                if (!add_pattern_page(views, allowance, query.with("page", page), unzoomed_cells)) break;
            }
        }
    }
}

void add_zoom(Views& views, Allowance& allowance) {
    const Summary& summary = views.summary();
    if (summary.profile.run.rank_count <= tile_cells) return;
    add_main_maps(views, allowance, max_ranks);
    add_placement_maps(views, allowance, max_ranks);
    for (const Filter& filter : views.filters().offered(true)) {
        add_maps(views, allowance, filter.applied_to(map_query("sum")), max_ranks);
    }
    for (const Pattern& pattern : summary.patterns) add_pattern(views, allowance, pattern.number, max_ranks);
}

void add_counts(Views& views, Allowance& allowance) {
    const Summary& summary = views.summary();
    for (const KindId id : summary.selection.kinds()) {
        const MatrixId pattern = summary.profile.kinds[id].pattern;
        if (pattern == no_id) continue;
        const std::size_t ranks = summary.profile.matrix(pattern).ranks.size();
        for (std::size_t page = 0; page * count_rows_per_page < ranks && !allowance.is_spent(); ++page) {
            allowance.charge(work_per_rank * ranks);
            allowance.add(Query{"counts"}.with("id", id).with("page", page));
        }
    }
}

void add_call_pages(Views& views, Allowance& allowance, const Filter& filter) {
    std::size_t count = calls_per_page;
    allowance.charge(4 * views.calls().calls().size());
    for (std::size_t page = 0; page * calls_per_page < count && !allowance.is_spent(); ++page) {
        for (const std::string_view order : call_orders) {
            const Query query = filter.applied_to({"calls"}).with("order", order).with("page", page);
            allowance.add(query);
            count = views.calls().listed(query).size();
        }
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
    const std::span<const std::uint32_t> longest = views.calls().listed(Query{"calls"}.with("order", "longest"));
    for (const std::uint32_t id : longest.first(std::min<std::size_t>(longest.size(), longest_calls_first))) {
        add_call(views, allowance, id);
        if (!allowance.end_item()) return;
    }
    for (std::uint32_t id = 0; id < longest.size(); ++id) {
        add_call(views, allowance, id);
        if (!allowance.end_item()) return;
    }
}

void add_guide(Views& views, Allowance& allowance) {
    for (const Query& query : views.guide().offline_queries()) allowance.add(query);
}

std::uint64_t call_count(const Views& views) {
    std::uint64_t calls = 0;
    for (const OperationUsage& operation : views.summary().operations) calls += operation.usage.calls;
    return calls;
}

std::string cut_patterns(const Views& views, std::uint64_t pages) {
    return fmt::format(
        "The patterns after the first {} of {}.",
        format_count(std::min(views.summary().patterns.size(), std::max<std::size_t>(pages, 1) * patterns_per_page)),
        format_count(views.summary().patterns.size()));
}

std::string cut_lists(const Views& views, std::uint64_t pages) {
    const std::uint64_t listed = std::max<std::uint64_t>(pages, 1) * calls_per_page;
    if (listed >= call_count(views)) return "The later pages of some filtered lists of calls.";
    return fmt::format("The list of calls, but for the first and the longest {} of {}.", format_count(listed),
                       format_count(call_count(views)));
}

std::string cut_calls(const Views& views, std::uint64_t kept) {
    const std::uint64_t longest = std::min<std::uint64_t>({kept, longest_calls_first, call_count(views)});
    return fmt::format("Each rank's times in single calls, but for {}the first {} of {}.",
                       longest == 0 ? "" : fmt::format("the longest {} and ", longest),
                       format_count(std::max<std::uint64_t>(kept - longest, 1)), format_count(call_count(views)));
}

}  // namespace

void add_first_screens(Views& views, Allowance& allowance) {
    for (const char* view : {"run", "ranks", "findings", "placement"}) allowance.add({view});
    add_main_maps(views, allowance, tile_cells);
    add_placement_maps(views, allowance, tile_cells);
    allowance.add(Query{"scales"}.with("of", "all"));
    if (!views.summary().host_map.hosts.empty())
        allowance.add(Query{"scales"}.with("of", "all").with("cells", "hosts"));
    add_call_lists(views, allowance, {});
    if (!views.calls().calls().empty()) add_call(views, allowance, 0);
}

std::vector<Topic> further_topics() {
    using Text = std::string;
    return {
        {add_patterns, cut_patterns},
        {add_guide, [](const Views&, std::uint64_t) { return Text("The Algorithms tab."); }},
        {add_filters, [](const Views&, std::uint64_t) { return Text("Some filters and their combinations."); }},
        {add_counts, [](const Views&, std::uint64_t) { return Text("The raw counts of some calls."); }},
        {add_lists, cut_lists},
        {add_zoom, [](const Views&, std::uint64_t) { return Text("The closest zoom of some heat maps."); }},
        {add_calls, cut_calls},
    };
}

}  // namespace a2ascope
