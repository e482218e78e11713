#include "view/pattern_views.hpp"

#include "analysis/ordering.hpp"
#include "present/json_parts.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t sorted_ahead = 64;  // Times as many patterns as a page needs.

SortKey sort_key_of(const Query& query) {
    const std::string_view name = query.text("sort");
    if (name == "bytes") return SortKey::bytes;
    return name == "time" ? SortKey::time : SortKey::calls;
}

}  // namespace

const PatternViews::List& PatternViews::list_of(const Query& query) {
    const Filter filter = Filter::of(query);
    return lists_.get(filter, [&] {
        List list;
        if (!filter.admits_all()) list.filtered = filters_.patterns(filter);
        for (const Pattern& pattern : patterns_in(list)) list.all += pattern.usage;
        return list;
    });
}

std::span<const Pattern* const> PatternViews::listed(const Query& query) {
    const List& list = list_of(query);
    const SortKey key = sort_key_of(query);
    std::vector<const Pattern*>& order = list.orders.at(static_cast<std::size_t>(key));
    const std::size_t wanted = (std::size_t{query.number("page")} + 1) * patterns_per_page;
    if (order.size() < std::min(wanted, patterns_in(list).size())) {
        order = largest(patterns_in(list), key, wanted * sorted_ahead);
    }
    return page_of(std::span(order), query, patterns_per_page);
}

void PatternViews::write_item(JsonWriter& json, const Pattern& pattern) const {
    write_pattern(json, summary_.profile, pattern);
    json.member("bytes", pattern.usage.bytes);
    json.member("members", format_ranks(summary_.profile.matrix(pattern.matrix).ranks));
    json.member_if(pattern.usage.known.durations, "rank_time_ns", summary_.time.per_rank_ns(pattern.usage.duration_ns));
}

void PatternViews::write_list(JsonWriter& json, const Query& query) {
    const List& list = list_of(query);
    json.member("count", patterns_in(list).size());
    write_usage(json, list.all);
    json.key("patterns").objects(listed(query), [&](const Pattern* pattern) { write_item(json, *pattern); });
}

void PatternViews::write_one(JsonWriter& json, const Query& query) const {
    write_item(json, find_pattern(summary_.patterns, query.number("id")));
}

}  // namespace a2ascope
