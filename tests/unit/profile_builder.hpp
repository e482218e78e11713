#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "model/call_block.hpp"
#include "model/profile.hpp"

namespace a2ascope {

using Dense = std::vector<std::vector<std::uint64_t>>;

inline constexpr std::uint64_t millisecond_ns = 1'000'000;
inline constexpr std::uint64_t second_ns = 1000 * millisecond_ns;

inline Dense filled(std::size_t size, std::uint64_t value) {
    Dense matrix(size, std::vector<std::uint64_t>(size, value));
    return matrix;
}

inline Dense transposed(const Dense& matrix) {
    Dense result = matrix;
    for (std::size_t row = 0; row < matrix.size(); ++row) {
        for (std::size_t column = 0; column < matrix.size(); ++column) result[column][row] = matrix[row][column];
    }
    return result;
}

inline Frame frame_at(const std::string& function, const std::string& file, std::uint32_t line,
                      std::uint64_t offset = 0x10) {
    return {"/opt/app", "", offset, function, file, line};
}

/// Equal calls. Whatever is listed by rank is by position.
struct CallsToAdd {
    Operation operation = {Collective::alltoallv};
    std::vector<Rank> ranks = {};  ///< Rising; the world if empty.
    Dense bytes = {};              ///< Row: sender. For the all-to-all family.
    Dense expected = {};           ///< Row: sender, too. Only for a disagreement.
    std::vector<std::uint64_t> send_buffers = {};
    std::uint64_t calls = 1;
    std::vector<Sample> samples = {};  ///< In each call; if empty, all arrive together and take a microsecond.
    std::vector<Stack> stacks = {};    ///< One for all ranks, or one each.
    std::vector<Rank> unrecorded = {};
    bool unfinished = false;
};

/// Makes in memory what a job would have left. It starts as a second's run on one host with a core for each rank.
class ProfileBuilder {
public:
    explicit ProfileBuilder(std::uint32_t rank_count) {
        profile.run.rank_count = rank_count;
        profile.run.command = {"./app"};
        profile.point_to_point.resize(rank_count);
        for (Rank rank = 0; rank < rank_count; ++rank) {
            profile.ranks.push_back({.state = RankState::finished,
                                     .host = "node0",
                                     .cores = std::to_string(rank),
                                     .elapsed_ns = second_ns,
                                     .alignment = Alignment::offset_and_drift});
        }
    }

    /// Fills node0, node1 and so on in rank order.
    void place_in_blocks(std::uint32_t ranks_per_host) {
        for (Rank rank = 0; rank < profile.ranks.size(); ++rank) {
            profile.ranks[rank].host = "node" + std::to_string(rank / ranks_per_host);
        }
    }

    RowId row(const std::vector<std::uint64_t>& values) {
        RowBuilder builder;
        for (const std::uint64_t value : values) builder.append(value);
        return profile.intern_row(builder.finish());
    }

    /// Returns the index of the new kind.
    std::uint32_t add(const CallsToAdd& calls) {
        const std::vector<Rank> ranks = calls.ranks.empty() ? world() : calls.ranks;
        CallKind kind{.operation = calls.operation,
                      .partial = !calls.unrecorded.empty(),
                      .unfinished = calls.unfinished,
                      .group = group(ranks),
                      .sent = row(calls.send_buffers),
                      .stacks = stack_row(ranks, calls)};
        if (!calls.bytes.empty()) kind.pattern = matrix(ranks, calls.bytes);
        if (!calls.expected.empty()) kind.expected = matrix(ranks, transposed(calls.expected));
        profile.kinds.push_back(kind);
        profile.kind_totals.push_back({.calls = calls.calls});
        if (!calls.unfinished) add_times(ranks, calls);
        return static_cast<std::uint32_t>(profile.kinds.size() - 1);
    }

    /// One call on the world in which every rank sends `values`; for sizes at which a `Dense` would not fit.
    void add_equal_rows(const std::vector<std::uint64_t>& values) {
        const std::vector<RowId> rows(profile.ranks.size(), row(values));
        const std::uint32_t kind = add({});
        profile.kinds[kind].pattern = profile.intern_matrix(profile.intern_rank_set(world()), rows);
    }

    Profile profile;

private:
    std::vector<Rank> world() const {
        std::vector<Rank> ranks(profile.run.rank_count);
        std::iota(ranks.begin(), ranks.end(), 0);
        return ranks;
    }

    /// In reverse order, so that code which confuses a communicator's order with positions fails.
    std::uint32_t group(const std::vector<Rank>& ranks) {
        return index_of(profile.groups, Group{{ranks.rbegin(), ranks.rend()}});
    }

    template <class T>
    static std::uint32_t index_of(std::vector<T>& items, const T& item) {
        const auto index = static_cast<std::uint32_t>(std::find(items.begin(), items.end(), item) - items.begin());
        if (index == items.size()) items.push_back(item);
        return index;
    }

    MatrixId matrix(const std::vector<Rank>& ranks, const Dense& values) {
        std::vector<RowId> rows;
        for (const std::vector<std::uint64_t>& row_values : values) rows.push_back(row(row_values));
        return profile.intern_matrix(profile.intern_rank_set(ranks), rows);
    }

    RowId stack_row(const std::vector<Rank>& ranks, const CallsToAdd& calls) {
        const std::vector<Stack> stacks =
            calls.stacks.empty() ? std::vector<Stack>{{frame_at("main", "/src/app.c", 10)}} : calls.stacks;
        std::vector<std::uint64_t> values(ranks.size());
        for (std::size_t position = 0; position < ranks.size(); ++position) {
            if (std::count(calls.unrecorded.begin(), calls.unrecorded.end(), ranks[position]) > 0) continue;
            values[position] = index_of(profile.stacks, stacks[position % stacks.size()]) + 1;
        }
        return row(values);
    }

    void add_times(const std::vector<Rank>& ranks, const CallsToAdd& calls) {
        std::vector<RankTotals>& by_rank = profile.rank_totals[calls.operation.index()];
        by_rank.resize(profile.ranks.size());
        CallTotals all;
        Rank last = no_id;
        for (std::size_t position = 0; position < ranks.size(); ++position) {
            const Sample sample = calls.samples.empty() ? Sample{0, 1000} : calls.samples[position];
            const CallTotals totals{calls.calls, calls.calls * sample.duration_ns, calls.calls * sample.wait_ns()};
            by_rank[ranks[position]] += totals;
            all += totals;
            if (sample.early_ns == 0) last = ranks[position];
        }
        profile.kind_totals.back() = {calls.calls, all.duration_ns, all.wait_ns};
        if (last == no_id || all.wait_ns == 0) return;
        by_rank[last].times_last += calls.calls;
        by_rank[last].wait_caused_ns += all.wait_ns;
    }
};

/// A call in which the others wait `wait_ns` for position `late`, and then all take `transfer_ns`.
inline std::vector<Sample> samples_with_late(std::size_t size, std::size_t late, std::uint64_t wait_ns,
                                             std::uint64_t transfer_ns = 0) {
    std::vector<Sample> samples(size, {wait_ns, wait_ns + transfer_ns});
    samples[late] = {0, transfer_ns};
    return samples;
}

/// A call in which all arrive together.
inline std::vector<Sample> samples_taking(std::size_t size, std::uint64_t duration_ns) {
    return samples_with_late(size, 0, 0, duration_ns);
}

}  // namespace a2ascope
