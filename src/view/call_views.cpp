#include "view/call_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "convert/call_order.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t timeline_stretches = 1000;
/// Of the calls by falling length, only so many around the wanted page are sorted.
constexpr std::size_t sorted_calls = std::size_t{256} * calls_per_page;

/// Rounds to the three digits that the page shows, which halves the size of an offline file.
void write_time(JsonWriter& json, std::uint64_t time_ns) {
    if (time_ns == no_time) return json.null();
    std::uint64_t unit = 1;
    while (time_ns / unit >= 1000) unit *= 10;
    json.value((time_ns + unit / 2) / unit * unit);
}

}  // namespace

std::uint64_t CallViews::length_of(std::uint32_t id) const {
    const CallIndex::Entry& call = calls()[id];
    if (!summary_.time.known.durations) return summary_.selection.bytes_per_call(call.kind);
    return call.duration_ns == no_time ? 0 : call.duration_ns;
}

std::span<const std::uint32_t> CallViews::admitted(const Filter& filter) {
    return admitted_.get(filter, [&] {
        std::vector<bool> is_admitted(summary_.profile.kinds.size());
        for (const KindId kind : summary_.selection.kinds()) is_admitted[kind] = filter.admits(filters_.of_kind(kind));
        Ids ids;
        for (std::uint32_t id = 0; id < calls().size(); ++id) {
            if (is_admitted[calls()[id].kind]) ids.push_back(id);
        }
        return ids;
    });
}

CallViews::Ids CallViews::longest_from(std::span<const std::uint32_t> ids, std::size_t first) const {
    const auto before = [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(length_of(b), a) < std::pair(length_of(a), b);
    };
    Ids all(ids.begin(), ids.end());
    const auto at = [&](std::size_t index) { return all.data() + std::min(index, all.size()); };
    std::nth_element(at(0), at(first + sorted_calls), at(all.size()), before);
    std::nth_element(at(0), at(first), at(first + sorted_calls), before);
    std::sort(at(first), at(first + sorted_calls), before);
    return {at(first), at(first + sorted_calls)};
}

std::span<const std::uint32_t> CallViews::listed(const Query& query) {
    const Filter filter = Filter::of(query);
    if (query.text("order") != "longest") return page_of(admitted(filter), query, calls_per_page);
    const std::size_t wanted = std::size_t{query.number("page")} * calls_per_page;
    const std::size_t first = wanted - wanted % sorted_calls;
    const Ids& sorted = longest_.get({filter, first}, [&] { return longest_from(admitted(filter), first); });
    return page_of(std::span(sorted), query.with("page", (wanted - first) / calls_per_page), calls_per_page);
}

void CallViews::write_columns(JsonWriter& json, std::span<const std::uint32_t> ids) const {
    const Profile& profile = summary_.profile;
    const auto column = [&](std::string_view name, auto write) {
        json.key(name).array([&] {
            for (const std::uint32_t id : ids) write(calls()[id]);
        });
    };
    using Entry = CallIndex::Entry;
    std::array<std::string, Operation::count> names;
    json.key("id").values(ids);
    column("operation", [&](const Entry& call) {
        const Operation operation = profile.kinds[call.kind].operation;
        if (names[operation.index()].empty()) names[operation.index()] = operation.name();
        json.value(names[operation.index()]);
    });
    column("pattern", [&](const Entry& call) { json.value(filters_.of_kind(call.kind).pattern); });
    column("site", [&](const Entry& call) { json.value(filters_.of_kind(call.kind).site); });
    column("ranks",
           [&](const Entry& call) { json.value(profile.groups[profile.kinds[call.kind].group].ranks.size()); });
    column("bytes", [&](const Entry& call) {
        profile.kinds[call.kind].lacks_counts() ? json.null()
                                                : json.value(summary_.selection.bytes_per_call(call.kind));
    });
    column("start_ns", [&](const Entry& call) {
        if (!profile.run.has_timestamps()) return json.null();
        json.value(call.order - std::min(call.early_ns == no_time ? 0 : call.early_ns, call.order));
    });
    column("duration_ns", [&](const Entry& call) { write_time(json, call.duration_ns); });
    column("wait_ns", [&](const Entry& call) { write_time(json, call.wait_ns); });
}

void CallViews::write_list(JsonWriter& json, const Query& query) {
    json.member("count", admitted(Filter::of(query)).size());
    json.member("per_page", calls_per_page);
    write_columns(json, listed(query));
}

void CallViews::write_timeline(JsonWriter& json, const Query& query) {
    const std::span<const std::uint32_t> ids = admitted(Filter::of(query));
    const auto place_of = [&](std::uint32_t id) -> std::uint64_t {
        return summary_.profile.run.has_timestamps() ? calls()[id].order : id;
    };
    const std::uint64_t stretch =
        ids.empty() ? 1 : (place_of(ids.back()) - place_of(ids.front())) / timeline_stretches + 1;

    std::vector<std::uint32_t> longest;
    std::vector<std::uint64_t> pages;
    std::uint64_t stretch_end = 0;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const std::uint32_t id = ids[index];
        if (ids.size() <= timeline_stretches || place_of(id) >= stretch_end) {
            stretch_end = place_of(id) + stretch - (place_of(id) - place_of(ids.front())) % stretch;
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

void CallViews::write_one(JsonWriter& json, const Query& query) {
    const std::uint32_t id = query.number("id");
    if (id >= calls().size()) {
        throw Error(fmt::format("there is no call {}: the profile has {}, numbered from 0", id,
                                format_count(calls().size(), "call")));
    }
    const CallIndex::Entry& call = calls()[id];
    const auto column = [&](std::string_view name, auto time_of) {
        json.key(name).array([&] {
            for (const Sample& sample : index_.samples(call)) write_time(json, time_of(sample));
        });
    };
    json.member("id", id);
    json.member("kind", call.kind);
    column("duration_ns", [](const Sample& sample) { return sample.duration_ns; });
    column("wait_ns", [&](const Sample& sample) { return measured_wait_ns(summary_.profile.run, sample); });
}

}  // namespace a2ascope
