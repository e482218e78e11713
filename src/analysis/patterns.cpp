#include "analysis/patterns.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "analysis/content_hash.hpp"

namespace a2ascope {
namespace {

/// Holds all that usually decides the order, so that sorting a million patterns does not chase pointers.
struct SortEntry {
    std::uint64_t calls;
    std::uint64_t bytes_per_call;
    std::uint64_t content_hash;
    Rank lowest_rank;
    MatrixId matrix = no_id;
};

std::vector<SortEntry> sort_entries(const Selection& selection) {
    const Profile& profile = selection.profile();
    const std::vector<std::uint64_t> hashes = content_hashes(profile);
    std::vector<SortEntry> entries(profile.matrix_count());
    for (const KindId kind : selection.kinds()) {
        const MatrixId id = profile.kinds[kind].pattern;
        if (id == no_id) continue;
        const std::span<const Rank> ranks = profile.matrix(id).ranks;
        entries[id] = {entries[id].calls + profile.kind_totals[kind].calls, selection.bytes_per_call(kind), hashes[id],
                       ranks.empty() ? no_id : ranks.front(), id};
    }
    std::erase_if(entries, [](const SortEntry& entry) { return entry.matrix == no_id; });
    return entries;
}

bool content_before(const Profile& profile, const Matrix& a, const Matrix& b) {
    if (!std::ranges::equal(a.ranks, b.ranks)) return std::ranges::lexicographical_compare(a.ranks, b.ranks);
    return std::ranges::lexicographical_compare(a.rows, b.rows,
                                                [&](RowId x, RowId y) { return profile.row(x) < profile.row(y); });
}

/// By `MatrixId`; 0 for a matrix that no selected call sends.
std::vector<std::uint32_t> pattern_numbers(const Selection& selection) {
    const Profile& profile = selection.profile();
    std::vector<SortEntry> entries = sort_entries(selection);
    std::sort(entries.begin(), entries.end(), [&](const SortEntry& a, const SortEntry& b) {
        const auto order = std::tie(b.calls, b.bytes_per_call, a.lowest_rank, a.content_hash) <=>
                           std::tie(a.calls, a.bytes_per_call, b.lowest_rank, b.content_hash);
        if (std::is_neq(order)) return std::is_lt(order);
        return content_before(profile, profile.matrix(a.matrix), profile.matrix(b.matrix));
    });
    std::vector<std::uint32_t> numbers(profile.matrix_count());
    std::uint32_t number = 0;
    for (const SortEntry& entry : entries) numbers[entry.matrix] = ++number;
    return numbers;
}

}  // namespace

std::vector<Pattern> number_patterns(const Selection& selection) {
    const std::vector<std::uint32_t> numbers = pattern_numbers(selection);
    std::vector<Pattern> patterns(numbers.empty() ? 0 : std::ranges::max(numbers));
    for (const KindId id : selection.kinds()) {
        const CallKind& kind = selection.profile().kinds[id];
        if (kind.pattern == no_id) continue;
        Pattern& pattern = patterns[numbers[kind.pattern] - 1];
        pattern.number = numbers[kind.pattern];
        pattern.matrix = kind.pattern;
        pattern.bytes_per_call = selection.bytes_per_call(id);
        pattern.usage += selection.usage(id);
        pattern.operations.set(kind.operation.index());
        const auto place = std::lower_bound(pattern.served_by.begin(), pattern.served_by.end(), kind.served_by);
        const bool is_new = place == pattern.served_by.end() || *place != kind.served_by;
        if (is_new && kind.served_by != ServedBy::not_asked) pattern.served_by.insert(place, kind.served_by);
    }
    return patterns;
}

const Pattern& find_pattern(std::span<const Pattern> patterns, std::uint64_t number) {
    if (number >= 1 && number <= patterns.size()) return patterns[number - 1];
    std::string message = "there is no pattern " + std::to_string(number) + ": ";
    if (patterns.empty()) throw Error(message + "no all-to-all calls were found");
    if (patterns.size() == 1) throw Error(message + "there is only pattern 1");
    throw Error(message + "patterns are numbered from 1 to " + std::to_string(patterns.size()));
}

}  // namespace a2ascope
