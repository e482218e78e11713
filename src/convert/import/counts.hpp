#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "convert/import/text_file.hpp"
#include "model/profile.hpp"

namespace a2ascope::importing {

/// One side's counts for some calls.
struct CountBlock {
    Place place;
    std::uint32_t size = 0;
    std::uint64_t type_size = 0;
    MatrixId matrix = no_id;      ///< In bytes, by communicator rank, in the reader's tables.
    double bytes = 0;             ///< Roughly; only to refuse totals that would overflow.
    bool has_short_rows = false;  ///< One count stands for a row, as in MPI_Alltoall.
};

/// Parses count files into run-length rows as it reads them, and keeps each distinct row once.
class CountReader {
public:
    using TakeBlock = std::function<void(Collective, const NumberList& calls, const CountBlock&)>;
    using TakeSide = std::function<void(bool is_sent, const CountBlock&)>;

    explicit CountReader(Profile& tables) : tables_(tables) {}

    /// Reads `send-counters` or `recv-counters`. Returns false, and reads no more, if it is of another collective.
    bool read_compact(TextFile& in, const TakeBlock& take);
    /// Reads the file of a single call.
    void read_call(TextFile& in, const TakeSide& take);

private:
    void read_shared_rows(TextFile& in, bool allow_short, CountBlock& block);
    RowId read_row(TextFile& in, bool allow_short, std::uint64_t ranks_sharing, CountBlock& block);
    MatrixId intern_rows();

    Profile& tables_;
    RowBuilder builder_;
    std::vector<RowId> rows_;
};

/// Reads a line of `label`, a colon and a number of ranks.
std::uint32_t read_rank_count(TextFile& in, std::string_view label);

/// The ranks from 0 up to `count`.
std::vector<Rank> first_ranks(std::uint32_t count);

}  // namespace a2ascope::importing
