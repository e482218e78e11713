#pragma once

#include <cstdint>
#include <vector>

#include "model/profile.hpp"
#include "store/compression.hpp"

namespace a2ascope {

/// Reads a file's rows, groups, matrices, kinds and totals into a profile. It checks every reference, so that the
/// analysis can trust them, and translates the file's ids, of which equal things may have several.
class TableReader {
public:
    explicit TableReader(Profile& profile) : profile_(profile) {}

    void read_section(ByteReader& in, Unpacker& unpacker);
    /// The profile's id of a row, which must fit a group of `size` ranks.
    RowId row(std::uint64_t file_id, std::size_t size) const;

private:
    struct KnownRow {
        RowId id;
        std::uint32_t extent;
    };

    void read_row(ByteReader& in);
    void read_group(ByteReader& in);
    void read_matrix(ByteReader& in);
    void read_kind(ByteReader& in);
    MatrixId matrix(MatrixId file_id, std::uint32_t group) const;
    void check_stacks(RowId stacks);

    Profile& profile_;
    std::vector<KnownRow> rows_{{empty_row, 0}};
    std::vector<std::uint32_t> rank_set_of_group_;
    std::vector<MatrixId> matrices_;
    std::vector<RowId> matrix_rows_;
    std::uint64_t previous_row_ = empty_row;
    CallKind previous_kind_;
    RowId checked_stacks_ = empty_row;
};

}  // namespace a2ascope
