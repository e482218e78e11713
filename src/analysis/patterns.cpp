#include "analysis/patterns.hpp"

#include <algorithm>
#include <string>
#include <tuple>

namespace a2ascope {
namespace {

/// Holds all that usually decides the order, so that sorting a million patterns does not chase pointers.
struct SortEntry {
    std::uint64_t calls;
    std::uint64_t bytes_per_call;
    std::uint64_t content_hash;
    Rank lowest_rank;
    MatrixId matrix;
};

std::vector<Pattern> patterns_by_matrix(const Selection& selection) {
    std::vector<Pattern> patterns(selection.profile().matrix_count());
    for (const KindId id : selection.kinds()) {
        const CallKind& kind = selection.profile().kinds[id];
        if (kind.pattern == no_id) continue;
        Pattern& pattern = patterns[kind.pattern];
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

std::vector<SortEntry> sort_entries(const Profile& profile, std::span<const Pattern> patterns) {
    std::vector<std::uint64_t> row_hashes(profile.row_count());
    for (RowId row = 0; row < row_hashes.size(); ++row) row_hashes[row] = hash_bytes(profile.row(row));

    std::vector<SortEntry> entries;
    for (const Pattern& pattern : patterns) {
        if (pattern.matrix == no_id) continue;
        const Matrix matrix = profile.matrix(pattern.matrix);
        std::uint64_t hash = 0;
        for (std::size_t position = 0; position < matrix.rows.size(); ++position) {
            hash = mix_well(hash + matrix.ranks[position], row_hashes[matrix.rows[position]]);
        }
        const Rank lowest_rank = matrix.ranks.empty() ? no_id : matrix.ranks.front();
        entries.push_back({pattern.usage.calls, pattern.bytes_per_call, hash, lowest_rank, pattern.matrix});
    }
    return entries;
}

bool content_before(const Profile& profile, const Matrix& a, const Matrix& b) {
    if (!std::ranges::equal(a.ranks, b.ranks)) return std::ranges::lexicographical_compare(a.ranks, b.ranks);
    return std::ranges::lexicographical_compare(a.rows, b.rows,
                                                [&](RowId x, RowId y) { return profile.row(x) < profile.row(y); });
}

}  // namespace

std::vector<Pattern> number_patterns(const Selection& selection) {
    const Profile& profile = selection.profile();
    const std::vector<Pattern> by_matrix = patterns_by_matrix(selection);
    std::vector<SortEntry> entries = sort_entries(profile, by_matrix);
    std::sort(entries.begin(), entries.end(), [&](const SortEntry& a, const SortEntry& b) {
        const auto order = std::tie(b.calls, b.bytes_per_call, a.lowest_rank, a.content_hash) <=>
                           std::tie(a.calls, a.bytes_per_call, b.lowest_rank, b.content_hash);
        if (std::is_neq(order)) return std::is_lt(order);
        return content_before(profile, profile.matrix(a.matrix), profile.matrix(b.matrix));
    });

    std::vector<Pattern> patterns;
    patterns.reserve(entries.size());
    for (const SortEntry& entry : entries) {
        patterns.push_back(by_matrix[entry.matrix]);
        patterns.back().number = static_cast<std::uint32_t>(patterns.size());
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
