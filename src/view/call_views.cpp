#include "view/call_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t timeline_stretches = 1000;

void raise_to(std::uint64_t& most_ns, std::uint64_t time_ns) {
    if (time_ns != no_time && (most_ns == no_time || time_ns > most_ns)) most_ns = time_ns;
}

/// Rounds to the three digits that the page shows, which halves the size of an offline file.
void write_time(JsonWriter& json, std::uint64_t time_ns) {
    if (time_ns == no_time) return json.null();
    std::uint64_t unit = 1;
    while (time_ns / unit >= 1000) unit *= 10;
    json.value((time_ns + unit / 2) / unit * unit);
}

}  // namespace

CallViews::CallViews(const Summary& summary, const FilterIndex& filters, const BlockSource& blocks)
    : summary_(summary), filters_(filters), table_(summary, blocks) {
    extremes_.reserve(calls().size());
    for (const CallTable::Entry& call : calls()) {
        Extremes& most = extremes_.emplace_back();
        for (const Sample& sample : table_.samples(call)) {
            raise_to(most.early_ns, sample.early_ns);
            raise_to(most.duration_ns, sample.duration_ns);
            raise_to(most.wait_ns, table_.wait_ns(sample));
        }
    }
}

std::uint64_t CallViews::length_of(std::uint32_t id) const {
    if (!summary_.time.known.durations) return summary_.selection.bytes_per_call(calls()[id].kind);
    return extremes_[id].duration_ns == no_time ? 0 : extremes_[id].duration_ns;
}

std::span<const std::uint32_t> CallViews::listed(const Query& query) {
    return lists_.get(query.renamed("").with("page", 0).key(), [&] {
        const Filter filter = Filter::of(query);
        std::vector<std::uint32_t> ids;
        for (std::uint32_t id = 0; id < calls().size(); ++id) {
            if (filter.admits(filters_.of_kind(calls()[id].kind))) ids.push_back(id);
        }
        if (query.text("order") == "longest") {
            std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed;
            keyed.reserve(ids.size());
            for (const std::uint32_t id : ids) keyed.emplace_back(~length_of(id), id);
            std::ranges::sort(keyed);
            std::ranges::transform(keyed, ids.begin(), [](const auto& entry) { return entry.second; });
        }
        return ids;
    });
}

void CallViews::write_columns(JsonWriter& json, std::span<const std::uint32_t> ids) const {
    const auto column = [&](std::string_view name, auto write) {
        json.key(name).array([&] {
            for (const std::uint32_t id : ids) write(calls()[id], extremes_[id]);
        });
    };
    using Entry = CallTable::Entry;
    std::array<std::string, Operation::count> names;
    json.key("id").values(ids);
    column("operation", [&](const Entry& call, const Extremes&) {
        const Operation operation = table_.kind(call).operation;
        if (names[operation.index()].empty()) names[operation.index()] = operation.name();
        json.value(names[operation.index()]);
    });
    column("pattern", [&](const Entry& call, const Extremes&) { json.value(table_.label(call).pattern); });
    column("site", [&](const Entry& call, const Extremes&) { json.value(table_.label(call).site); });
    column("ranks", [&](const Entry& call, const Extremes&) { json.value(table_.ranks(call).size()); });
    column("bytes", [&](const Entry& call, const Extremes&) {
        table_.kind(call).lacks_counts() ? json.null() : json.value(summary_.selection.bytes_per_call(call.kind));
    });
    column("start_ns", [&](const Entry& call, const Extremes& most) {
        if (!summary_.profile.run.has_timestamps()) return json.null();
        json.value(call.order - std::min(most.early_ns == no_time ? 0 : most.early_ns, call.order));
    });
    column("duration_ns", [&](const Entry&, const Extremes& most) { write_time(json, most.duration_ns); });
    column("wait_ns", [&](const Entry&, const Extremes& most) { write_time(json, most.wait_ns); });
}

void CallViews::write_list(JsonWriter& json, const Query& query) {
    const std::span<const std::uint32_t> ids = listed(query);
    json.member("count", ids.size());
    json.member("per_page", calls_per_page);
    write_columns(json, page_of(ids, query, calls_per_page));
}

void CallViews::write_timeline(JsonWriter& json, const Query& query) {
    const std::span<const std::uint32_t> ids = listed(query.with("order", ""));
    const auto place_of = [&](std::uint32_t id) -> std::uint64_t {
        return summary_.profile.run.has_timestamps() ? calls()[id].order : id;
    };
    const std::uint64_t stretch =
        ids.empty() ? 1 : (place_of(ids.back()) - place_of(ids.front())) / timeline_stretches + 1;
    const auto stretch_of = [&](std::uint32_t id) {
        return ids.size() <= timeline_stretches ? id : (place_of(id) - place_of(ids.front())) / stretch;
    };

    std::vector<std::uint32_t> longest;
    std::vector<std::uint64_t> pages;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const std::uint32_t id = ids[index];
        if (longest.empty() || stretch_of(id) != stretch_of(longest.back())) {
            longest.push_back(id);
            pages.push_back(index / calls_per_page);
        } else if (length_of(id) > length_of(longest.back())) {
            longest.back() = id;
            pages.back() = index / calls_per_page;
        }
    }
    json.member("count", ids.size());
    json.key("page").values(pages);
    write_columns(json, longest);
}

void CallViews::write_one(JsonWriter& json, const Query& query) const {
    const std::uint32_t id = query.number("id");
    if (id >= calls().size()) {
        throw Error(fmt::format("there is no call {}: the profile has {}, numbered from 0", id,
                                format_count(calls().size(), "call")));
    }
    const CallTable::Entry& call = calls()[id];
    const auto column = [&](std::string_view name, auto time_of) {
        json.key(name).array([&] {
            for (const Sample& sample : table_.samples(call)) write_time(json, time_of(sample));
        });
    };
    json.member("id", id);
    json.member("kind", call.kind);
    column("duration_ns", [](const Sample& sample) { return sample.duration_ns; });
    column("wait_ns", [&](const Sample& sample) { return table_.wait_ns(sample); });
}

}  // namespace a2ascope
