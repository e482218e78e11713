#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/patterns.hpp"

namespace a2ascope {

/// The patterns of one set of ranks, in which a position therefore means the same rank.
struct PatternFamily {
    struct Member {
        const RowId* rows;
        std::uint64_t weight;
    };
    std::span<const Rank> ranks;
    std::vector<Member> members;
};

std::vector<PatternFamily> families_of(const Profile& profile, std::span<const Pattern> patterns);

/// Adds up weights by row, so that a row which many patterns or senders share is decoded once.
class RowWeights {
public:
    explicit RowWeights(const Profile& profile) : profile_(profile), weights_(profile.row_count()) {}

    void add(RowId row, std::uint64_t weight) {
        if (row == empty_row) return;
        if (weights_[row] == 0) used_.push_back(row);
        weights_[row] += weight;
    }
    /// Adds what `position` sends in each pattern of the family.
    void add_sender(const PatternFamily& family, std::uint32_t position) {
        for (const PatternFamily::Member& member : family.members) add(member.rows[position], member.weight);
    }

    /// Calls `visit(Run)` for the runs of each row added, their values times its weight, and forgets the rows.
    template <class Visit>
    void drain(Visit&& visit) {
        for (const RowId row : used_) {
            const std::uint64_t weight = std::exchange(weights_[row], 0);
            for_each_run(profile_.row(row), [&](Run run) { visit(Run{run.begin, run.end, run.value * weight}); });
        }
        used_.clear();
    }

private:
    const Profile& profile_;
    std::vector<std::uint64_t> weights_;
    std::vector<RowId> used_;
};

}  // namespace a2ascope
