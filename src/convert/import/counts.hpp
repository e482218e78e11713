#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "convert/import/text_file.hpp"
#include "model/profile.hpp"

namespace a2ascope::importing {

/// Whose a row is: the sender's or the receiver's.
enum class Side : std::uint8_t { send, receive };

/// One side's counts for some calls.
struct CountBlock {
    Side side = Side::send;
    Place place = {};
    NumberList calls = {};
    std::uint32_t size = 0;
    std::uint64_t type_size = 0;
    MatrixId matrix = no_id;  ///< In bytes, by communicator rank; `no_id` if the rows were not kept.
    /// The sum of each pair's bytes times keys for its sender and receiver, so the same for two sides that agree.
    std::uint64_t fingerprint = 0;
    double bytes = 0;             ///< Roughly; only to refuse totals that would overflow.
    bool has_short_rows = false;  ///< One count stands for a row, as in MPI_Alltoall.
};

/// Parses count files into run-length rows as it reads them, and keeps each distinct row once.
class CountReader {
public:
    /// Without `tables` to keep rows in, it only checks them and takes their fingerprint, which is much quicker.
    explicit CountReader(Profile* tables) : tables_(tables) {}

    /// Reads `send-counters` or `recv-counters`. Returns false, and reads no more, if it is of another collective.
    bool read_compact(TextFile& in, Side side, const std::function<void(Collective, const CountBlock&)>& take);
    /// Reads the file of a single call.
    void read_call(TextFile& in, std::uint64_t call, const std::function<void(const CountBlock&)>& take);

private:
    void start_block(const CountBlock& block);
    void read_row(TextFile& in, bool allow_short, const NumberList& ranks, CountBlock& block);
    void read_shared_rows(TextFile& in, bool allow_short, CountBlock& block);
    void finish_block(const TextFile& in, CountBlock& block);

    Profile* tables_;
    RowBuilder builder_;
    std::vector<RowId> rows_;
    std::vector<std::uint64_t> column_keys_;
    std::uint64_t all_column_keys_ = 0;
};

/// Reads a line of `label`, a colon and a number of ranks.
std::uint32_t read_rank_count(TextFile& in, std::string_view label);

/// The ranks from 0 up to `count`.
std::vector<Rank> first_ranks(std::uint32_t count);

}  // namespace a2ascope::importing
