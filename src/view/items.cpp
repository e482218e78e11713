#include "view/items.hpp"

#include <array>

#include "view/kind_views.hpp"

namespace a2ascope {
namespace {

constexpr std::array<std::string_view, 2> call_orders{"", "longest"};

// Each takes about as long as writing so many bytes of JSON.
constexpr std::uint64_t work_per_tile = 8192;
constexpr std::uint64_t row_bytes_per_work = 2;  // Of making a map, or of a pass over a pattern.
constexpr std::uint64_t work_per_listed_call = 1;
constexpr std::uint64_t work_per_filtered_kind = 3;
constexpr std::uint64_t work_per_decoded_sample = 1;

}  // namespace

/// Adds the tile and, unless it is flat, those below it down to `lowest_level`.
void Items::add_tiles(const Query& query, Tile tile, std::uint32_t lowest_level) {
    if (allowance_.is_spent()) return;
    const HeatMap& map = views_.map_of(query);
    if (!is_on_map(map, tile)) return;
    allowance_.add(query.renamed("tile").with("level", tile.level).with("x", tile.x).with("y", tile.y));
    // The page starts from any level at which one tile holds the whole map.
    if (tile.level <= lowest_level || (tile.level <= level_within(map, tile_cells) && flat_value(map, tile))) return;
    allowance_.charge(work_per_tile);
    for (std::uint32_t quarter = 0; quarter < 4; ++quarter) {
        add_tiles(query, {tile.level - 1, 2 * tile.x + quarter / 2, 2 * tile.y + quarter % 2}, lowest_level);
    }
}

void Items::add_map(const Query& query, std::uint32_t cells) {
    cells = std::min(cells, views_.summary().profile.run.rank_count);
    allowance_.once(query.with("within", cells).key(), [&] {
        const std::uint64_t handled_before = views_.maps().handled_bytes();
        for (const char* view : {"map", "axes", "scales"}) allowance_.add(query.renamed(view));
        if (allowance_.is_spent()) return;
        const HeatMap& map = views_.map_of(query);
        allowance_.charge((views_.maps().handled_bytes() - handled_before) / row_bytes_per_work);
        add_tiles(query, {level_within(map, coarsest_map_cells)}, level_within(map, cells));
    });
}

void Items::add_maps(const Query& query, std::uint32_t cells) {
    const Summary& summary = views_.summary();
    add_map(query, cells);
    if (!summary.host_map.hosts.empty()) add_map(query.with("cells", "hosts"), cells);
    if (query.text("of") == "sum" || query.text("of") == "p2p") return;
    const Pattern& pattern = find_pattern(summary.patterns, query.number("of"));
    if (summary.profile.matrix(pattern.matrix).ranks.size() < summary.profile.run.rank_count) {
        add_map(query.with("cells", "members"), cells);
    }
}

void Items::add_pattern(std::uint32_t number, std::uint32_t cells) {
    allowance_.add(Query{"pattern"}.with("id", number));
    add_maps(map_query(std::to_string(number)), cells);
}

bool Items::add_pattern_page(const Query& query, std::uint32_t cells) {
    if (allowance_.is_spent()) return false;
    const std::size_t kinds = views_.summary().profile.kinds.size();
    allowance_.add(query, query.number("page") == 0 ? work_per_filtered_kind * kinds : 0);
    const std::span<const Pattern* const> listed = views_.patterns().listed(query);
    for (const Pattern* pattern : listed) add_pattern(pattern->number, cells);
    return listed.size() == patterns_per_page;
}

void Items::add_call(std::uint32_t id) {
    const CallIndex& index = views_.calls().index();
    const std::uint64_t decoded_before = index.decoded_samples();
    allowance_.add(Query{"call"}.with("id", id));
    allowance_.charge(work_per_decoded_sample * (index.decoded_samples() - decoded_before));
    const KindId kind = index.calls()[id].kind;
    allowance_.add(Query{"kind"}.with("id", kind));
    if (const std::uint32_t pattern = views_.filters().of_kind(kind).pattern; pattern != 0) {
        allowance_.once("pattern of kind " + std::to_string(kind), [&] { add_pattern(pattern, tile_cells); });
    }
}

void Items::add_call_lists(const Filter& filter) {
    allowance_.once(filter.applied_to({"lists"}).key(), [&] {
        allowance_.add(filter.applied_to({"timeline"}));
        add_call_page(filter, 0);
    });
}

bool Items::add_call_page(const Filter& filter, std::uint32_t page) {
    if (allowance_.is_spent()) return false;
    const std::uint64_t listing = work_per_listed_call * views_.calls().index().calls().size() +
                                  work_per_filtered_kind * views_.summary().profile.kinds.size();
    for (const std::string_view order : call_orders) {
        allowance_.add(filter.applied_to({"calls"}).with("order", order).with("page", page), page == 0 ? listing : 0);
    }
    return std::size_t{page + 1} * calls_per_page < views_.calls().admitted(filter).size();
}

void Items::add_counts(KindId kind) {
    if (allowance_.is_spent()) return;
    const Profile& profile = views_.summary().profile;
    const std::vector<Row> rows = rows_of_matrix(profile, profile.kinds[kind].pattern);
    const std::size_t per_page = count_rows_per_page(rows);
    const std::uint64_t work = stored_bytes(rows) / row_bytes_per_work;
    for (std::size_t page = 0; page * per_page < rows.size() && !allowance_.is_spent(); ++page) {
        allowance_.add(Query{"counts"}.with("id", kind).with("page", page), work);
    }
}

}  // namespace a2ascope
