#include "view/pattern_views.hpp"

#include "analysis/ordering.hpp"
#include "present/json_parts.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

SortKey sort_key_of(const Query& query) {
    const std::string_view name = query.text("sort");
    if (name == "bytes") return SortKey::bytes;
    return name == "time" ? SortKey::time : SortKey::calls;
}

}  // namespace

const PatternViews::List& PatternViews::list_of(const Query& query) {
    return lists_.get(query.with("page", 0).key(), [&] {
        List list{filters_.patterns(Filter::of(query)), {}, {}};
        list.order = largest(list.patterns, sort_key_of(query));
        for (const Pattern& pattern : list.patterns) list.all += pattern.usage;
        return list;
    });
}

std::span<const Pattern* const> PatternViews::listed(const Query& query) {
    return page_of(std::span(list_of(query).order), query, patterns_per_page);
}

void PatternViews::write_item(JsonWriter& json, const Pattern& pattern) const {
    write_pattern(json, summary_.profile, pattern);
    json.member("bytes", pattern.usage.bytes);
    json.member("members", format_ranks(summary_.profile.matrix(pattern.matrix).ranks));
    json.member_if(pattern.usage.known.durations, "rank_time_ns", summary_.time.per_rank_ns(pattern.usage.duration_ns));
}

void PatternViews::write_list(JsonWriter& json, const Query& query) {
    const List& list = list_of(query);
    json.member("count", list.patterns.size());
    write_usage(json, list.all);
    json.key("patterns").objects(listed(query), [&](const Pattern* pattern) { write_item(json, *pattern); });
}

void PatternViews::write_one(JsonWriter& json, const Query& query) const {
    write_item(json, find_pattern(summary_.patterns, query.number("id")));
}

}  // namespace a2ascope
