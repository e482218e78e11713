#include "measure/replay.hpp"

#include <algorithm>
#include <map>

#include "analysis/world_matrix.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

Coverage::Part part_of(std::span<const Pattern> patterns) {
    Coverage::Part part{.patterns = patterns.size()};
    for (const Pattern& pattern : patterns) {
        part.calls += pattern.usage.calls;
        part.bytes += pattern.usage.bytes;
    }
    return part;
}

void keep_heaviest(std::vector<Pattern>& patterns, std::size_t count) {
    if (patterns.size() <= count) return;
    std::ranges::stable_sort(patterns, std::greater<>(), [](const Pattern& pattern) { return pattern.usage.bytes; });
    patterns.resize(count);
    std::ranges::sort(patterns, {}, &Pattern::number);
}

/// Libraries have other algorithms for MPI_Alltoall, so it is used where the application used nothing else.
Method method_of(const Pattern& pattern, const Exchange& exchange) {
    for (std::uint32_t index = 0; index < Operation::count; ++index) {
        const bool is_other = Operation::from_index(index).collective != Collective::alltoall;
        if (pattern.operations[index] && is_other) return Method::alltoallv;
    }
    RowBuilder builder;
    builder.append(row_value(exchange.rows.front(), 0), narrow<std::uint32_t>(exchange.ranks.size()));
    const Row uniform_row = builder.finish();
    const bool is_uniform = std::ranges::all_of(exchange.rows, [&](Row row) { return row == uniform_row; });
    return is_uniform ? Method::alltoall : Method::alltoallv;  // It is not on an intercommunicator.
}

struct PendingPattern {
    std::uint32_t number;
    std::shared_ptr<const Exchange> exchange;
    std::uint64_t calls;
};

PendingPattern pending_pattern(const Profile& profile, const Pattern& pattern, double call_factor, double byte_factor) {
    const Matrix matrix = profile.matrix(pattern.matrix);
    Exchange exchange{{matrix.ranks.begin(), matrix.ranks.end()}, {}};
    for (const RowId row : matrix.rows) exchange.rows.emplace_back(profile.row(row));
    exchange.method = method_of(pattern, exchange);
    scale_blocks(exchange, byte_factor);
    return {pattern.number, std::make_shared<Exchange>(std::move(exchange)), scaled(pattern.usage.calls, call_factor)};
}

/// Takes the first pattern and every later one that fits beside it, for as many calls as all of them have left.
Step take_step(std::vector<PendingPattern>& pending, std::uint32_t rank_count) {
    Step step{.name = {}, .exchanges = {}, .calls = UINT64_MAX};
    std::vector<bool> is_busy(rank_count);
    std::vector<PendingPattern*> taken;
    std::vector<std::uint32_t> numbers;
    for (PendingPattern& pattern : pending) {
        if (std::ranges::any_of(pattern.exchange->ranks, [&](Rank rank) -> bool { return is_busy[rank]; })) continue;
        for (const Rank rank : pattern.exchange->ranks) is_busy[rank] = true;
        taken.push_back(&pattern);
        numbers.push_back(pattern.number);
        step.exchanges.push_back(pattern.exchange);
        step.calls = std::min(step.calls, pattern.calls);
    }
    step.name = (numbers.size() == 1 ? "pattern " : "patterns ") + format_rank_list(numbers, 3);
    for (PendingPattern* pattern : taken) pattern->calls -= step.calls;
    std::erase_if(pending, [](const PendingPattern& pattern) { return pattern.calls == 0; });
    return step;
}

/// The number of messages of the pair that carries the middle byte, when pairs are sorted by that number.
std::uint64_t typical_message_count(const Profile& profile, std::uint64_t all_bytes) {
    std::map<std::uint64_t, std::uint64_t> bytes_by_count;
    for (const PointToPoint& sender : profile.point_to_point) {
        const Row bytes_row = profile.row(sender.bytes);
        const std::vector<std::uint64_t> counts = expand_row(profile.row(sender.messages), row_extent(bytes_row));
        for_each_cell(bytes_row,
                      [&](Rank receiver, std::uint64_t bytes) { bytes_by_count[counts[receiver]] += bytes; });
    }
    std::uint64_t bytes_so_far = 0;
    for (const auto& [count, bytes] : bytes_by_count) {
        bytes_so_far += bytes;
        if (bytes_so_far > all_bytes / 2) return std::max<std::uint64_t>(count, 1);
    }
    return 1;
}

/// A profile has each pair's totals but not their order, so all pairs send an equal share of theirs in each round.
Step point_to_point_step(const Profile& profile, std::uint64_t all_bytes, double call_factor, double byte_factor) {
    const std::uint64_t rounds = typical_message_count(profile, all_bytes);
    Exchange exchange = exchange_of_world(point_to_point_matrix(profile).rows);
    exchange.method = Method::messages;
    for (std::string& row : exchange.rows) {
        row = changed_row(row, [&](std::uint64_t bytes) { return (bytes + rounds / 2) / rounds; });
    }
    scale_blocks(exchange, byte_factor);
    return {"point-to-point", {std::make_shared<Exchange>(std::move(exchange))}, scaled(rounds, call_factor)};
}

}  // namespace

Replay plan_replay(const Profile& profile, const ReplayOptions& options, double byte_factor) {
    Replay replay;
    Coverage& coverage = replay.coverage;
    const Selection selection(profile, options.operations);
    std::vector<Pattern> patterns = number_patterns(selection);
    coverage.recorded = part_of(patterns);
    keep_heaviest(patterns, options.max_patterns);
    coverage.replayed = part_of(patterns);
    coverage.profile_is_complete = profile.complete();
    for (const KindId kind : selection.kinds()) {
        if (profile.kinds[kind].pattern == no_id) coverage.other_calls += selection.usage(kind).calls;
    }

    std::vector<PendingPattern> pending;
    for (const Pattern& pattern : patterns) {
        if (profile.matrix(pattern.matrix).ranks.empty()) continue;
        pending.push_back(pending_pattern(profile, pattern, options.call_factor, byte_factor));
    }
    while (!pending.empty()) replay.steps.push_back(take_step(pending, profile.run.rank_count));

    for (const PointToPoint& sender : profile.point_to_point) {
        coverage.point_to_point_bytes += row_sum(profile.row(sender.bytes));
    }
    coverage.replays_point_to_point = options.point_to_point && coverage.point_to_point_bytes > 0;
    if (coverage.replays_point_to_point) {
        replay.steps.push_back(
            point_to_point_step(profile, coverage.point_to_point_bytes, options.call_factor, byte_factor));
    }
    if (replay.steps.empty()) throw Error("there is nothing to replay: no all-to-all calls were found");
    return replay;
}

}  // namespace a2ascope
