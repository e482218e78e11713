#include "analysis/world_matrix.hpp"

#include <algorithm>
#include <map>

#include "analysis/in_parts.hpp"
#include "analysis/run_adder.hpp"
#include "analysis/weighted_rows.hpp"

namespace a2ascope {
namespace {

/// How many of the rising `ranks` follow the first without a gap, itself included.
std::uint32_t consecutive_count(std::span<const Rank> ranks) {
    if (ranks.size() == 1 || ranks[1] != ranks[0] + 1) return 1;
    const auto before_gap = [&](const Rank& rank) { return rank - ranks[0] == &rank - ranks.data(); };
    return static_cast<std::uint32_t>(std::partition_point(ranks.begin(), ranks.end(), before_gap) - ranks.begin());
}

void add_by_world_rank(RunAdder& adder, std::span<const Rank> ranks, Run run) {
    for (std::span<const Rank> rest = ranks.subspan(run.begin, run.length()); !rest.empty();) {
        const std::uint32_t count = consecutive_count(rest);
        adder.add({rest.front(), rest.front() + count, run.value});
        rest = rest.subspan(count);
    }
}

bool is_one_world_pattern(const Profile& profile, const PatternFamily& family) {
    return family.members.size() == 1 && family.ranks.size() == profile.run.rank_count;
}

std::string multiplied(Row row, std::uint64_t factor) {
    if (factor == 1) return std::string(row);
    return changed_row(row, [factor](std::uint64_t bytes) { return bytes * factor; });
}

/// Of all the patterns' rows, from the middle one of each family's first.
std::size_t estimated_bytes(const Profile& profile, std::span<const PatternFamily> families) {
    std::size_t bytes = 0;
    for (const PatternFamily& family : families) {
        if (family.ranks.empty()) continue;
        const Row sample = profile.row(family.members[0].rows[family.ranks.size() / 2]);
        bytes += (sizeof(RowId) + sample.size()) * family.ranks.size() * family.members.size();
    }
    return bytes;
}

/// `no_id` if every call of the pattern agreed.
MatrixId commonest_expectation(const Selection& selection, const Pattern& pattern) {
    std::map<MatrixId, std::uint64_t> calls;
    for (const KindId id : selection.kinds()) {
        const CallKind& kind = selection.profile().kinds[id];
        if (kind.pattern == pattern.matrix && kind.expected != no_id) calls[kind.expected] += selection.usage(id).calls;
    }
    const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
    return calls.empty() ? no_id : std::max_element(calls.begin(), calls.end(), fewer)->first;
}

}  // namespace

std::uint64_t WorldMatrix::nonzero_pairs() const {
    std::uint64_t count = 0;
    for (const std::string& row : rows) for_each_run(row, [&](Run run) { count += run.length(); });
    return count;
}

std::vector<Row> rows_of_matrix(const Profile& profile, MatrixId matrix) {
    std::vector<Row> rows;
    rows.reserve(profile.matrix(matrix).rows.size());
    for (const RowId row : profile.matrix(matrix).rows) rows.push_back(profile.row(row));
    return rows;
}

WorldMatrix sum_of_patterns(const Profile& profile, std::span<const Pattern> patterns) {
    struct Membership {
        const PatternFamily* family;
        std::uint32_t position;
    };
    const std::vector<PatternFamily> families = families_of(profile, patterns);
    std::vector<std::vector<Membership>> memberships_by_rank(profile.run.rank_count);
    for (const PatternFamily& family : families) {
        for (std::uint32_t position = 0; position < family.ranks.size(); ++position) {
            memberships_by_rank[family.ranks[position]].push_back({&family, position});
        }
    }

    const auto add_up = [&](std::size_t begin, std::size_t end) {
        std::vector<std::string> rows;
        RowWeights weights(profile);
        RunAdder adder(profile.run.rank_count);
        for (const std::vector<Membership>& memberships : std::span(memberships_by_rank).subspan(begin, end - begin)) {
            if (memberships.size() == 1 && is_one_world_pattern(profile, *memberships[0].family)) {
                const PatternFamily::Member& only = memberships[0].family->members[0];
                rows.push_back(multiplied(profile.row(only.rows[memberships[0].position]), only.weight));
                continue;
            }
            for (const Membership& membership : memberships) {
                weights.add_sender(*membership.family, membership.position);
                weights.drain([&](Run run) { add_by_world_rank(adder, membership.family->ranks, run); });
            }
            rows.push_back(adder.take());
        }
        return rows;
    };
    return {joined_parts(profile.run.rank_count, estimated_bytes(profile, families), add_up)};
}

WorldMatrix sent_matrix(const Profile& profile, const Pattern& pattern) {
    if (const Matrix stored = profile.matrix(pattern.matrix); stored.ranks.size() == profile.run.rank_count) {
        WorldMatrix matrix;  // Positions are world ranks already.
        for (const RowId row : stored.rows) matrix.rows.emplace_back(profile.row(row));
        return matrix;
    }
    Pattern once = pattern;
    once.usage.calls = 1;
    return sum_of_patterns(profile, {&once, 1});
}

WorldMatrix expected_matrix(const Selection& selection, const Pattern& pattern) {
    const Profile& profile = selection.profile();
    const MatrixId expected = commonest_expectation(selection, pattern);
    if (expected == no_id) return sent_matrix(profile, pattern);

    std::vector<RowBuilder> by_sender(profile.run.rank_count);
    for_each_pair(profile, expected,
                  [&](Rank receiver, Rank sender, std::uint64_t bytes) { by_sender[sender].set(receiver, bytes); });
    WorldMatrix matrix;
    for (RowBuilder& builder : by_sender) matrix.rows.emplace_back(builder.finish());
    return matrix;
}

WorldMatrix point_to_point_matrix(const Profile& profile) {
    WorldMatrix matrix;
    for (const PointToPoint& sender : profile.point_to_point) matrix.rows.emplace_back(profile.row(sender.bytes));
    return matrix;
}

}  // namespace a2ascope
