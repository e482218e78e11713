#include "store/profile_writer.hpp"

#include <algorithm>

#include "model/hash.hpp"
#include "store/codec.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t table_bytes_per_section = 256 << 10;
constexpr std::size_t samples_per_block = 1 << 16;
constexpr std::size_t fewest_block_calls = 16;  // Times are predicted from earlier calls of the block.

void blame(RankTotals& last_to_arrive, std::uint64_t caused_ns) {
    last_to_arrive.times_last += caused_ns > 0 ? 1 : 0;
    last_to_arrive.wait_caused_ns += caused_ns;
}

/// Adds a call to its ranks' totals, and returns its own.
CallTotals add_times(std::span<const Rank> ranks, std::span<const Sample> samples, std::vector<RankTotals>& by_rank) {
    CallTotals sum{1, 0, 0};
    std::size_t last = 0;
    for (std::size_t position = 0; position < samples.size(); ++position) {
        const Sample& sample = samples[position];
        last = sample.early_ns < samples[last].early_ns ? position : last;
        if (sample.duration_ns == no_time) continue;
        by_rank[ranks[position]] += {1, sample.duration_ns, sample.wait_ns()};
        sum += {0, sample.duration_ns, sample.wait_ns()};
    }
    blame(by_rank[ranks[last]], sum.wait_ns - samples[last].wait_ns());
    return sum;
}

/// Likewise for waits from another run, which count in full: cutting each to an unrelated duration would bias the sum.
CallTotals add_separate_times(std::span<const Rank> ranks, std::span<const Sample> samples,
                              std::vector<RankTotals>& by_rank) {
    const auto or_zero = [](std::uint64_t time_ns) { return time_ns == no_time ? 0 : time_ns; };
    CallTotals sum{1, 0, 0};
    for (std::size_t position = 0; position < samples.size(); ++position) {
        const CallTotals own{1, or_zero(samples[position].duration_ns), or_zero(samples[position].early_ns)};
        by_rank[ranks[position]] += own;
        sum += {0, own.duration_ns, own.wait_ns};
    }
    // They are times in a barrier. What even the last rank spent there is the barrier's cost, and nobody's fault.
    const auto last = std::ranges::min_element(samples, {}, &Sample::early_ns);
    blame(by_rank[ranks[static_cast<std::size_t>(last - samples.begin())]],
          sum.wait_ns - std::min(sum.wait_ns, or_zero(last->early_ns) * samples.size()));
    return sum;
}

}  // namespace

ProfileWriter::ProfileWriter(const File& file, const RunInfo& run, std::span<const RankInfo> ranks,
                             std::string_view stacks)
    : sections_(file), rank_count_(run.rank_count), has_separate_waits_(run.has_separate_waits()), codec_(run) {
    rows_.size = empty_row + 1;
    encode(run, entry_);
    write_packed(SectionType::run, entry_.view());
    entry_.clear();
    for (const RankInfo& rank : ranks) encode(rank, entry_);
    write_packed(SectionType::ranks, entry_.view());
    write_packed(SectionType::stacks, stacks);
}

template <class Write>
std::uint32_t ProfileWriter::append(Table& table, Write&& write) {
    if (table.size == no_id - 1) throw Error("the profile has more than 4 billion distinct rows or calls");
    if (table.unwritten.size() >= table_bytes_per_section) write_tables();
    write(table.unwritten);
    return table.size++;
}

template <class Write>
std::uint32_t ProfileWriter::append_unless_recent(Table& table, std::uint64_t hash, Write&& write) {
    std::uint32_t id = table.recent.find(hash);
    if (id == BoundedMap::missing) {
        id = append(table, write);
        table.recent.set(hash, id);
    }
    return id;
}

RowId ProfileWriter::add_row(Row row) {
    if (row.empty()) return empty_row;
    return append_unless_recent(rows_, hash_bytes(row), [&](ByteWriter& out) { out.text(row); });
}

std::uint32_t ProfileWriter::add_group(const Group& group) {
    entry_.clear();
    encode(group, entry_);
    return append_unless_recent(groups_, hash_bytes(entry_.view()), [&](ByteWriter& out) { out.raw(entry_.view()); });
}

MatrixId ProfileWriter::add_matrix(std::uint32_t group, std::span<const RowId> rows) {
    return append_unless_recent(matrices_, mix(XXH3_64bits(rows.data(), rows.size_bytes()), group),
                                [&](ByteWriter& out) {
                                    out.number(group);
                                    for (const RowId row : rows)
                                        out.number(step_between(std::exchange(previous_row_, row), row));
                                });
}

std::uint32_t ProfileWriter::add_kind(const CallKind& kind) {
    return append(kinds_, [&](ByteWriter& out) { encode(kind, std::exchange(previous_kind_, kind), out); });
}

CallTotals& ProfileWriter::totals_of(std::uint32_t kind) {
    std::uint32_t index = block_kinds_.find(spread(kind));
    if (index == BoundedMap::missing) {
        index = static_cast<std::uint32_t>(block_totals_.size());
        block_totals_.push_back({kind, {}});
        block_kinds_.set(spread(kind), index);
    }
    return block_totals_[index].totals;
}

void ProfileWriter::add_call(const Call& call, Operation operation, std::span<const Rank> ranks,
                             std::span<const Sample> samples) {
    std::vector<RankTotals>& by_rank = rank_totals_[operation.index()];
    if (by_rank.empty()) by_rank.resize(rank_count_);

    totals_of(call.kind) +=
        has_separate_waits_ ? add_separate_times(ranks, samples, by_rank) : add_times(ranks, samples, by_rank);

    block_.add(call, samples);
    block_forms_.push_back(operation.form);
    const bool large = block_.samples.size() >= samples_per_block && block_.calls.size() >= fewest_block_calls;
    if (large || block_.calls.size() == max_block_calls) write_block();
}

void ProfileWriter::add_point_to_point(std::span<const PointToPoint> senders) {
    write_tables();
    entry_.clear();
    for (const PointToPoint& sender : senders) {
        entry_.number(sender.bytes);
        entry_.number(sender.messages);
    }
    write_packed(SectionType::point_to_point, entry_.view());
}

void ProfileWriter::add_findings(std::span<const CheckFinding> findings) {
    entry_.clear();
    entry_.number(findings.size());
    for (const CheckFinding& finding : findings) encode(finding, entry_);
    write_packed(SectionType::findings, entry_.view());
}

void ProfileWriter::finish(std::uint64_t clock_violation_ns) {
    write_block();
    for (std::uint32_t operation = 0; operation < Operation::count; ++operation) {
        if (rank_totals_[operation].empty()) continue;
        entry_.clear();
        entry_.number(operation);
        for (const RankTotals& totals : rank_totals_[operation]) encode(totals, entry_);
        write_packed(SectionType::rank_totals, entry_.view());
    }
    entry_.clear();
    entry_.number(clock_violation_ns);
    write_packed(SectionType::end, entry_.view());
}

void ProfileWriter::write_packed(SectionType type, std::string_view bytes) {
    payload_.clear();
    packer_.pack(bytes, payload_);
    sections_.write(type, payload_.view());
}

void ProfileWriter::write_tables() {
    ByteWriter totals;
    std::uint32_t previous = 0;
    for (const auto& [kind, sums] : block_totals_) {
        totals.number(step_between(std::exchange(previous, kind), kind));
        encode(sums, totals);
    }
    block_totals_.clear();
    block_kinds_.clear();

    payload_.clear();
    for (ByteWriter* part : {&rows_.unwritten, &groups_.unwritten, &matrices_.unwritten, &kinds_.unwritten, &totals}) {
        packer_.pack(part->view(), payload_);
        part->clear();
    }
    sections_.write(SectionType::tables, payload_.view());
}

void ProfileWriter::write_block() {
    write_tables();
    if (block_.calls.empty()) return;
    payload_.clear();
    codec_.encode(block_, block_forms_, packer_, payload_);
    sections_.write(SectionType::calls, payload_.view());
    block_.clear();
    block_forms_.clear();
}

}  // namespace a2ascope
