#include "view/filter.hpp"

#include <array>
#include <set>

#include "analysis/ordering.hpp"
#include "present/frames.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t max_combinations = 5000;

Operation operation_of(const Filter& filter) {
    return Operation::from_index(filter.operation - 1);
}

/// Each choice among a filter's three conditions as bits, those with fewer first.
constexpr std::array<unsigned, 8> condition_sets{0, 1, 2, 4, 3, 5, 6, 7};

Filter part_of(const Filter& filter, unsigned conditions) {
    return {(conditions & 1) != 0 ? filter.operation : 0, (conditions & 2) != 0 ? filter.communicator : 0,
            (conditions & 4) != 0 ? filter.site : 0};
}

}  // namespace

Filter Filter::of(const Query& query) {
    const std::string_view operation = query.text("op");
    return {operation.empty() ? 0 : parse_operation(operation).index() + 1, query.number("comm"), query.number("site"),
            query.number("pattern")};
}

Query Filter::applied_to(const Query& query) const {
    return query.with("op", operation == 0 ? "" : operation_of(*this).name())
        .with("comm", communicator)
        .with("site", site)
        .with("pattern", pattern);
}

bool Filter::admits(const Filter& exact) const {
    const auto fits = [](std::uint32_t wanted, std::uint32_t actual) { return wanted == 0 || wanted == actual; };
    return fits(operation, exact.operation) && fits(communicator, exact.communicator) && fits(site, exact.site) &&
           fits(pattern, exact.pattern);
}

FilterIndex::FilterIndex(const Summary& summary) : summary_(summary), labels_(label_kinds(summary)) {
    for (const Group& group : summary.profile.groups) {
        communicator_of_group_.push_back(members_.intern(sorted_ranks(group)) + 1);
    }
    std::map<Filter, Usage> usage;
    for (const KindId kind : summary.selection.kinds()) {
        Filter filter = of_kind(kind);
        filter.pattern = 0;
        usage[filter] += summary.selection.usage(kind);
    }
    std::vector<Combination> all;
    all.reserve(usage.size());
    for (const auto& entry : usage) all.push_back({entry.first, entry.second});
    for (const Combination* kept : largest(all, SortKey::time, max_combinations)) combinations_.push_back(*kept);
    has_all_combinations_ = combinations_.size() == all.size();
    find_simplest(all);
}

void FilterIndex::find_simplest(const std::vector<Combination>& all) {
    std::map<Filter, std::size_t> admitted;
    for (const Combination& combination : all) {
        for (const unsigned conditions : condition_sets) ++admitted[part_of(combination.filter, conditions)];
    }
    // Fewer conditions let at least as much through, so an equal count means the same calls.
    for (const Combination& combination : combinations_) {
        for (const unsigned conditions : condition_sets) {
            const Filter filter = part_of(combination.filter, conditions);
            const auto is_same = [&](unsigned fewer) { return admitted[part_of(filter, fewer)] == admitted[filter]; };
            simplest_[filter] = part_of(filter, *std::ranges::find_if(condition_sets, is_same));
        }
    }
}

Filter FilterIndex::of_kind(KindId kind) const {
    const CallKind& described = summary_.profile.kinds[kind];
    return {described.operation.index() + 1, communicator_of_group_[described.group], labels_[kind].site,
            labels_[kind].pattern};
}

std::vector<Pattern> FilterIndex::patterns(const Filter& filter) const {
    if (filter.admits_all()) return summary_.patterns;
    std::vector<std::pair<std::uint32_t, KindId>> admitted;
    for (const KindId kind : summary_.selection.kinds()) {
        const Filter exact = of_kind(kind);
        if (exact.pattern != 0 && filter.admits(exact)) admitted.emplace_back(exact.pattern, kind);
    }
    std::ranges::sort(admitted);
    std::vector<Pattern> patterns;
    for (const auto& [number, kind] : admitted) {
        const Pattern& whole = summary_.patterns[number - 1];
        if (patterns.empty() || patterns.back().number != number) {
            patterns.push_back({number, whole.matrix, whole.bytes_per_call, {}, {}, whole.served_by});
        }
        patterns.back().usage += summary_.selection.usage(kind);
        patterns.back().operations.set(summary_.profile.kinds[kind].operation.index());
    }
    return patterns;
}

std::vector<Filter> FilterIndex::offered(bool all_to_all_only) const {
    std::vector<Filter> filters;
    std::set<Filter> seen{Filter{}};
    for (const unsigned conditions : condition_sets) {
        for (const Combination& combination : combinations_) {
            if (all_to_all_only && !operation_of(combination.filter).is_all_to_all()) continue;
            const Filter& filter = simplest_.at(part_of(combination.filter, conditions));
            if (seen.insert(filter).second) filters.push_back(filter);
        }
    }
    return filters;
}

void FilterIndex::write(JsonWriter& json) const {
    std::set<std::uint32_t> communicators;
    std::set<std::uint32_t> sites;
    json.member("complete", has_all_combinations_);
    json.key("combinations").objects(combinations_, [&](const Combination& combination) {
        json.member("op", operation_of(combination.filter).name());
        json.member("comm", combination.filter.communicator);
        json.member("site", combination.filter.site);
        json.member("all_to_all", operation_of(combination.filter).is_all_to_all());
        communicators.insert(combination.filter.communicator);
        sites.insert(combination.filter.site);
    });
    json.key("simplest").object([&] {
        for (const auto& entry : simplest_) {
            if (entry.first != entry.second)
                json.member(entry.first.applied_to({}).key(), entry.second.applied_to({}).key());
        }
    });
    std::vector<std::uint32_t> by_size(communicators.begin(), communicators.end());
    std::ranges::sort(by_size, [&](std::uint32_t a, std::uint32_t b) {
        if (members(a).size() != members(b).size()) return members(a).size() > members(b).size();
        return std::ranges::lexicographical_compare(members(a), members(b));
    });
    json.key("communicators").objects(by_size, [&](std::uint32_t number) {
        const bool is_world = members(number).size() == summary_.profile.run.rank_count;
        json.member("id", number);
        json.member("label", is_world ? "the world" : format_ranks(members(number)));
    });
    json.key("sites").objects(sites, [&](std::uint32_t number) {
        json.member("id", number);
        json.member("label",
                    std::to_string(number) + ": " + describe_site(summary_.sites[number - 1], summary_.stacks));
    });
}

}  // namespace a2ascope
