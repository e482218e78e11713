#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/finding.hpp"
#include "model/intern_table.hpp"
#include "model/operation.hpp"
#include "model/row.hpp"
#include "model/run_info.hpp"
#include "model/served_by.hpp"
#include "model/stack.hpp"

namespace a2ascope {

using RowId = std::uint32_t;
using MatrixId = std::uint32_t;

inline constexpr std::uint32_t no_id = UINT32_MAX;
inline constexpr RowId empty_row = 0;

/// The world ranks of a communicator. Ranks of other jobs (after MPI_Comm_spawn) are left out.
struct Group {
    std::vector<Rank> ranks;  ///< In the communicator's order; for an intercommunicator, one side and then the other.
    std::uint32_t first_side = 0;  ///< Size of an intercommunicator's first side; 0 for any other.
    bool has_outsiders = false;    ///< It also had ranks of another job.

    friend bool operator==(const Group&, const Group&) = default;
};

/// Bytes between the members of a set. Senders and receivers are both numbered by *position*: their index in `ranks`.
struct Matrix {
    std::span<const Rank> ranks;  ///< World ranks, rising.
    std::span<const RowId> rows;  ///< One for each of `ranks`.
};

/// All that calls can have in common. Its rows are indexed by position among the group's ranks, sorted.
struct CallKind {
    Operation operation;
    bool partial = false;          ///< Some ranks did not record these calls; their rows are empty.
    bool unfinished = false;       ///< No rank had returned when the job stopped. Such calls count nowhere.
    bool lacks_durations = false;  ///< Imported without execution times.
    bool lacks_waits = false;      ///< Imported without late-arrival times.
    std::uint32_t group = 0;
    Rank root = no_id;                  ///< World rank, for the operations that have one.
    MatrixId pattern = no_id;           ///< For the all-to-all family: row i is what position i sends.
    MatrixId expected = no_id;          ///< Only if it is not `pattern` transposed: row i is what position i expects.
    RowId sent = empty_row;             ///< Outside the family: the size of each rank's send buffer.
    RowId received = empty_row;         ///< Outside the family: the size of each rank's receive buffer.
    RowId send_type_sizes = empty_row;  ///< In the family; 1 where each peer has its own type.
    RowId receive_type_sizes = empty_row;
    RowId stacks = empty_row;  ///< Each rank's index in `Profile::stacks` plus 1, or 0 if it did not record the call.
    ServedBy served_by = ServedBy::not_asked;

    /// Imported without counts, and so without a pattern.
    bool lacks_counts() const { return operation.is_all_to_all() && pattern == no_id; }

    friend bool operator==(const CallKind&, const CallKind&) = default;
};

/// Exact sums. Times are added over ranks.
struct CallTotals {
    std::uint64_t calls = 0;
    std::uint64_t duration_ns = 0;
    std::uint64_t wait_ns = 0;  ///< Before the last rank arrived: part of the duration, unless they are imported.

    CallTotals& operator+=(const CallTotals& other) {
        calls += other.calls;
        duration_ns += other.duration_ns;
        wait_ns += other.wait_ns;
        return *this;
    }
};

/// One rank's exact sums for one operation.
struct RankTotals : CallTotals {
    std::uint64_t times_last = 0;      ///< Calls in which others waited and it arrived last.
    std::uint64_t wait_caused_ns = 0;  ///< What the other ranks waited in those calls.
};

/// What one rank sent with point-to-point calls, indexed by world rank.
struct PointToPoint {
    RowId bytes = empty_row;
    RowId messages = empty_row;
};

/// A run, less its single calls, which `ProfileFile` reads a block at a time.
class Profile {
public:
    Profile() { intern_row({}); }

    RunInfo run;
    std::vector<RankInfo> ranks;
    std::vector<PointToPoint> point_to_point;  ///< By sender.
    std::vector<Stack> stacks;
    std::vector<Group> groups;
    std::vector<CallKind> kinds;          ///< Equal kinds may occur more than once.
    std::vector<CallTotals> kind_totals;  ///< One for each of `kinds`.
    /// By `Operation::index`, then by rank. Empty for an operation without calls, or if that part of the file is lost.
    std::vector<std::vector<RankTotals>> rank_totals{Operation::count};
    /// The most by which a rank left a synchronising call before another arrived: the least that clocks are off by.
    std::uint64_t clock_violation_ns = 0;
    bool checked = false;  ///< It ran under the checker.
    std::vector<CheckFinding> findings;
    std::string damage;  ///< Empty, or what is wrong with the file, of which the intact part was read.

    /// Every rank was recorded to its end, and all of that was read.
    bool complete() const;

    /// Equal rows get the same id, and so do equal matrices: a `MatrixId` identifies a pattern.
    RowId intern_row(Row row) { return rows_.intern(row); }
    std::uint32_t intern_rank_set(std::span<const Rank> sorted_ranks) { return rank_sets_.intern(sorted_ranks); }
    MatrixId intern_matrix(std::uint32_t rank_set, std::span<const RowId> rows);

    Row row(RowId id) const { return {rows_[id].data(), rows_[id].size()}; }
    Matrix matrix(MatrixId id) const { return {rank_sets_[rank_set_of(id)], matrices_[id].subspan(1)}; }
    std::uint32_t rank_set_of(MatrixId id) const { return matrices_[id].front(); }
    std::size_t row_count() const { return rows_.size(); }
    std::size_t matrix_count() const { return matrices_.size(); }

private:
    InternTable<char> rows_;
    InternTable<Rank> rank_sets_;
    InternTable<std::uint32_t> matrices_;  // The rank set, then the rows.
    std::vector<std::uint32_t> matrix_key_;
};

/// The group's ranks by position.
std::vector<Rank> sorted_ranks(const Group& group);

}  // namespace a2ascope
