#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/patterns.hpp"

namespace a2ascope {

/// Bytes between all the ranks of the job: for each sender, a `Row` indexed by the receiver's world rank.
struct WorldMatrix {
    std::vector<std::string> rows;

    std::uint64_t nonzero_pairs() const;
};

/// Of strings or `Row`s: what they take in memory, and so about how long a pass over them takes.
std::size_t stored_bytes(const auto& rows) {
    std::size_t bytes = 0;
    for (const Row row : rows) bytes += sizeof(std::string) + row.size();
    return bytes;
}

/// Calls `visit(Row, how many)` for each stretch of equal rows.
template <class Text, class Visit>
void for_each_distinct_row(std::span<const Text> rows, Visit&& visit) {
    while (!rows.empty()) {
        std::uint32_t count = 1;
        while (count < rows.size() && rows[count] == rows.front()) ++count;
        visit(Row(rows.front()), count);
        rows = rows.subspan(count);
    }
}

/// The row with `change(value)` in place of each value but 0.
template <class Change>
std::string changed_row(Row row, Change&& change) {
    RowBuilder builder;
    for_each_run(row, [&](Run run) {
        const std::uint64_t value = change(run.value);
        builder.set(run.begin, value);
        builder.append(value, run.length() - 1);
    });
    return std::string(builder.finish());
}

/// By position.
std::vector<Row> rows_of_matrix(const Profile& profile, MatrixId matrix);

/// Every pattern's matrix times its weight, added up.
WorldMatrix sum_of_patterns(const Profile& profile, std::span<const Pattern> patterns);

/// What one call of the pattern sends.
WorldMatrix sent_matrix(const Profile& profile, const Pattern& pattern);

/// What the receivers of one call expected, with senders as rows. If some calls of the pattern disagreed with their
/// senders, it is the disagreement that most of those had.
WorldMatrix expected_matrix(const Selection& selection, const Pattern& pattern);

WorldMatrix point_to_point_matrix(const Profile& profile);

/// Calls `visit(position, value)` for each non-zero of the row.
template <class Visit>
void for_each_cell(Row row, Visit&& visit) {
    for_each_run(row, [&](Run run) {
        for (std::uint32_t position = run.begin; position < run.end; ++position) visit(position, run.value);
    });
}

/// Calls `visit(world rank of the row, world rank of the column, value)` for each non-zero, row by row.
template <class Visit>
void for_each_pair(const Profile& profile, MatrixId id, Visit&& visit) {
    const Matrix matrix = profile.matrix(id);
    for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
        for_each_cell(profile.row(matrix.rows[row]), [&](std::uint32_t column, std::uint64_t value) {
            visit(matrix.ranks[row], matrix.ranks[column], value);
        });
    }
}

}  // namespace a2ascope
