#include "store/codec.hpp"

#include <algorithm>
#include <array>

#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

constexpr std::array kind_flags{&CallKind::partial, &CallKind::unfinished, &CallKind::lacks_durations,
                                &CallKind::lacks_waits};
constexpr unsigned has_server_flag = 1U << kind_flags.size();
constexpr std::array kind_ids{
    &CallKind::group, &CallKind::root,     &CallKind::pattern,         &CallKind::expected,
    &CallKind::sent,  &CallKind::received, &CallKind::send_type_sizes, &CallKind::receive_type_sizes,
    &CallKind::stacks};

template <class Enum>
Enum decode_enum(ByteReader& in, Enum last) {
    return static_cast<Enum>(in.index(static_cast<std::size_t>(last) + 1));
}

}  // namespace

void encode(const RunInfo& run, ByteWriter& out) {
    out.number(run.rank_count);
    out.number(run.command.size());
    for (const std::string& word : run.command) out.text(word);
    out.text(run.mpi_library);
    out.text(run.job_id);
    out.text(run.tool_version);
    out.number(run.started_unix_ns);
    out.number(run.precision_ppm);
    out.number(Operation::count - run.recorded_operations.count());
    for (std::uint32_t index = 0; index < Operation::count; ++index) {
        if (!run.recorded_operations[index]) out.number(index);
    }
    out.number(static_cast<unsigned>(run.origin));
    out.number(run.notes.size());
    for (const std::string& note : run.notes) out.text(note);
}

RunInfo decode_run_info(ByteReader& in) {
    RunInfo run;
    run.rank_count = in.number_as<std::uint32_t>();
    if (run.rank_count == 0 || run.rank_count > max_ranks) {
        throw Error("it has " + std::to_string(run.rank_count) + " ranks; the limit is " + std::to_string(max_ranks));
    }
    run.command.resize(in.count());
    for (std::string& word : run.command) word = in.text();
    run.mpi_library = in.text();
    run.job_id = in.text();
    run.tool_version = in.text();
    run.started_unix_ns = in.number();
    run.precision_ppm = in.number_as<std::uint32_t>();
    for (std::size_t left_out = in.count(); left_out > 0; --left_out) {
        run.recorded_operations.reset(in.index(Operation::count));
    }
    run.origin = decode_enum(in, Origin::collective_profiler);
    run.notes.resize(in.count());
    for (std::string& note : run.notes) note = in.text();
    return run;
}

void encode(const RankInfo& rank, ByteWriter& out) {
    out.number(static_cast<unsigned>(rank.state));
    out.text(rank.host);
    out.text(rank.cores);
    out.number(zigzag(rank.socket));
    out.number(rank.pid);
    out.number(rank.elapsed_ns);
    out.number(rank.nonblocking_busy_ns);
    out.number(static_cast<unsigned>(rank.alignment));
    out.number(rank.clock_error_ns);
}

RankInfo decode_rank_info(ByteReader& in) {
    RankInfo rank;
    rank.state = decode_enum(in, RankState::finished);
    rank.host = in.text();
    rank.cores = in.text();
    rank.socket = narrow<std::int32_t>(unzigzag(in.number()));
    rank.pid = in.number_as<std::uint32_t>();
    rank.elapsed_ns = in.number();
    rank.nonblocking_busy_ns = in.number();
    rank.alignment = decode_enum(in, Alignment::offset_and_drift);
    rank.clock_error_ns = in.number();
    return rank;
}

// The steps from rank to rank form a row, so a block or a stride of any size takes a few bytes.
void encode(const Group& group, ByteWriter& out) {
    RowBuilder steps;
    Rank previous = 0;
    for (const Rank rank : group.ranks) steps.append(step_between(std::exchange(previous, rank), rank));
    out.number(group.ranks.size());
    out.number(group.first_side);
    out.number(group.has_outsiders ? 1 : 0);
    out.text(steps.finish());
}

Group decode_group(ByteReader& in, std::uint32_t rank_count) {
    Group group;
    const std::size_t size = in.index(std::size_t{rank_count} + 1);
    group.first_side = in.index(size + 1);
    group.has_outsiders = in.index(2) != 0;
    std::uint64_t rank = 0;
    for (const std::uint64_t step : expand_row(in.text(), size)) {
        rank = after_step(rank, step);
        group.ranks.push_back(narrow<Rank>(rank));
    }
    const std::vector<Rank> sorted = sorted_ranks(group);
    if (sorted.empty() || sorted.back() >= rank_count ||
        std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) {
        throw Error("a communicator has impossible ranks");
    }
    return group;
}

void encode(const CallKind& kind, const CallKind& previous, ByteWriter& out) {
    out.number(kind.operation.index());
    unsigned flags = kind.served_by != ServedBy::not_asked ? has_server_flag : 0;
    for (unsigned bit = 0; bit < kind_flags.size(); ++bit) flags |= kind.*kind_flags[bit] ? 1U << bit : 0;
    out.number(flags);
    for (const auto id : kind_ids) out.number(zigzag(static_cast<std::int32_t>(kind.*id - previous.*id)));
    if ((flags & has_server_flag) != 0) out.number(static_cast<std::uint32_t>(kind.served_by));
}

CallKind decode_call_kind(ByteReader& in, const CallKind& previous) {
    CallKind kind;
    kind.operation = Operation::from_index(in.index(Operation::count));
    const std::uint32_t flags = in.index(2 * std::size_t{has_server_flag});
    for (unsigned bit = 0; bit < kind_flags.size(); ++bit) kind.*kind_flags[bit] = (flags >> bit & 1) != 0;
    for (const auto id : kind_ids) kind.*id = static_cast<std::uint32_t>(after_step(previous.*id, in.number()));
    if ((flags & has_server_flag) != 0) kind.served_by = ServedBy{in.number_as<std::uint32_t>()};
    return kind;
}

void encode(const CallTotals& totals, ByteWriter& out) {
    out.number(totals.calls);
    out.number(totals.duration_ns);
    out.number(totals.wait_ns);
}

CallTotals decode_call_totals(ByteReader& in) {
    return {in.number(), in.number(), in.number()};
}

void encode(const RankTotals& totals, ByteWriter& out) {
    encode(static_cast<const CallTotals&>(totals), out);
    out.number(totals.times_last);
    out.number(totals.wait_caused_ns);
}

RankTotals decode_rank_totals(ByteReader& in) {
    return {decode_call_totals(in), in.number(), in.number()};
}

void encode(const CheckFinding& finding, ByteWriter& out) {
    out.number(static_cast<unsigned>(finding.kind));
    out.number(finding.count);
    out.text(finding.message);
    out.number(finding.sides.size());
    for (const FindingSide& side : finding.sides) {
        encode(Group{side.ranks}, out);
        out.text(side.action);
        out.text(encode_stack(side.stack));
    }
}

CheckFinding decode_finding(ByteReader& in, std::uint32_t rank_count) {
    CheckFinding finding;
    finding.kind = static_cast<FindingKind>(in.index(finding_kind_names.size()));
    finding.count = in.number();
    finding.message = in.text();
    for (std::size_t sides = in.count(); sides > 0; --sides) {
        finding.sides.push_back(
            {sorted_ranks(decode_group(in, rank_count)), std::string(in.text()), decode_stack(in.text())});
    }
    return finding;
}

void encode(const FindingShare& share, ByteWriter& out) {
    out.word(share.key);
    encode(share.finding, out);
}

FindingShare decode_finding_share(ByteReader& in) {
    return {in.word(), decode_finding(in, max_ranks)};
}

}  // namespace a2ascope
