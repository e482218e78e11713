#include "analysis/mismatch.hpp"

#include <numeric>
#include <unordered_map>

namespace a2ascope {
namespace {

// Transposing a run-length matrix can make it dense. Instead each sender gets a fingerprint, the sum of its bytes times
// a key for each receiver, which both matrices give a run at a time; only a sender whose two differ is looked at.
using Fingerprints = std::vector<std::uint64_t>;

Fingerprints fingerprints_as_sent(const Profile& profile, const Matrix& sent, const std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> keys_before(keys.size() + 1);
    std::partial_sum(keys.begin(), keys.end(), keys_before.begin() + 1);
    std::unordered_map<RowId, std::uint64_t> by_row;
    Fingerprints fingerprints;
    for (const RowId row : sent.rows) {
        const bool is_new = !by_row.contains(row);
        std::uint64_t& sum = by_row[row];
        if (is_new) {
            for_each_run(profile.row(row),
                         [&](Run run) { sum += run.value * (keys_before[run.end] - keys_before[run.begin]); });
        }
        fingerprints.push_back(sum);
    }
    return fingerprints;
}

Fingerprints fingerprints_as_expected(const Profile& profile, const Matrix& expected,
                                      const std::vector<std::uint64_t>& keys) {
    std::unordered_map<RowId, std::uint64_t> keys_by_row;
    for (std::size_t receiver = 0; receiver < keys.size(); ++receiver) {
        keys_by_row[expected.rows[receiver]] += keys[receiver];
    }
    Fingerprints steps(keys.size() + 1);
    for (const auto& row_and_key : keys_by_row) {
        for_each_run(profile.row(row_and_key.first), [&](Run run) {
            steps[run.begin] += run.value * row_and_key.second;
            steps[run.end] -= run.value * row_and_key.second;
        });
    }
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    return steps;
}

}  // namespace

std::vector<bool> recorded_positions(const Profile& profile, const CallKind& kind) {
    std::vector<bool> recorded(profile.groups[kind.group].ranks.size(), !kind.partial);
    if (kind.partial) {
        for_each_run(profile.row(kind.stacks),
                     [&](Run run) { std::fill(recorded.begin() + run.begin, recorded.begin() + run.end, true); });
    }
    return recorded;
}

std::optional<MismatchedPair> first_mismatch(const Profile& profile, const CallKind& kind) {
    if (kind.pattern == no_id || kind.expected == no_id) return std::nullopt;
    const Matrix sent = profile.matrix(kind.pattern);
    const Matrix expected = profile.matrix(kind.expected);
    const std::vector<bool> recorded = recorded_positions(profile, kind);
    const std::size_t size = recorded.size();
    if (sent.rows.size() != size || expected.rows.size() != size) return std::nullopt;

    std::vector<std::uint64_t> keys(size);
    for (std::size_t receiver = 0; receiver < size; ++receiver) {
        if (recorded[receiver]) keys[receiver] = mix_well(receiver, size) | 1;
    }
    const Fingerprints as_sent = fingerprints_as_sent(profile, sent, keys);
    const Fingerprints as_expected = fingerprints_as_expected(profile, expected, keys);

    for (std::uint32_t sender = 0; sender < size; ++sender) {
        if (!recorded[sender] || as_sent[sender] == as_expected[sender]) continue;
        const std::vector<std::uint64_t> sent_bytes = expand_row(profile.row(sent.rows[sender]), size);
        std::unordered_map<RowId, std::uint64_t> expected_by_row;
        for (std::size_t receiver = 0; receiver < size; ++receiver) {
            const auto [entry, is_new] = expected_by_row.try_emplace(expected.rows[receiver]);
            if (is_new) entry->second = row_value(profile.row(entry->first), sender);
            if (recorded[receiver] && sent_bytes[receiver] != entry->second) {
                return MismatchedPair{sent.ranks[sender], sent.ranks[receiver], sent_bytes[receiver], entry->second};
            }
        }
    }
    return std::nullopt;
}

}  // namespace a2ascope
