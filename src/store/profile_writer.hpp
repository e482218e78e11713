#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/bounded_map.hpp"
#include "model/call_block.hpp"
#include "model/profile.hpp"
#include "store/call_codec.hpp"
#include "store/compression.hpp"
#include "store/section.hpp"

namespace a2ascope {

/// Writes a profile as a stream, in memory that grows with the number of ranks alone. The ids that it hands out are
/// the file's: it remembers only recent rows, groups and matrices, and the reader joins any that were written twice.
class ProfileWriter {
public:
    /// `stacks` comes from `StackEncoder`.
    ProfileWriter(const File& file, const RunInfo& run, std::span<const RankInfo> ranks, std::string_view stacks);

    RowId add_row(Row row);
    std::uint32_t add_group(const Group& group);
    MatrixId add_matrix(std::uint32_t group, std::span<const RowId> rows);
    std::uint32_t add_kind(const CallKind& kind);

    /// Takes exact times, adds them to the totals and stores them rounded. `ranks` is the kind's group, sorted.
    void add_call(const Call& call, Operation operation, std::span<const Rank> ranks, std::span<const Sample> samples);
    /// `senders` has an entry for each rank.
    void add_point_to_point(std::span<const PointToPoint> senders);
    /// Marks the run as checked, even if there are none.
    void add_findings(std::span<const CheckFinding> findings);
    void finish(std::uint64_t clock_violation_ns);

private:
    struct Table {
        ByteWriter unwritten;
        std::uint32_t size = 0;
        BoundedMap recent{16384};
    };
    struct KindTotals {
        std::uint32_t kind;
        CallTotals totals;
    };

    template <class Write>
    std::uint32_t append(Table& table, Write&& write);
    template <class Write>
    std::uint32_t append_unless_recent(Table& table, std::uint64_t hash, Write&& write);
    CallTotals& totals_of(std::uint32_t kind);
    void write_packed(SectionType type, std::string_view bytes);
    void write_tables();
    void write_block();

    SectionWriter sections_;
    std::uint32_t rank_count_;
    bool has_separate_waits_;
    Packer packer_;
    CallCodec codec_;
    ByteWriter entry_;
    ByteWriter payload_;

    Table rows_, groups_, matrices_, kinds_;
    RowId previous_row_ = empty_row;
    CallKind previous_kind_;

    CallBlock block_;
    std::vector<Form> block_forms_;
    BoundedMap block_kinds_{max_block_calls};
    std::vector<KindTotals> block_totals_;
    std::vector<std::vector<RankTotals>> rank_totals_{Operation::count};
};

}  // namespace a2ascope
