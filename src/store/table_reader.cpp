#include "store/table_reader.hpp"

#include "store/codec.hpp"

namespace a2ascope {
namespace {

void require(bool sound) {
    if (!sound) throw Error("a table refers to something that is not there");
}

}  // namespace

void TableReader::read_section(ByteReader& in, Unpacker& unpacker) {
    for (const auto read :
         {&TableReader::read_row, &TableReader::read_group, &TableReader::read_matrix, &TableReader::read_kind}) {
        for (ByteReader table(unpacker.unpack(in)); !table.done();) (this->*read)(table);
    }
    std::uint64_t kind = 0;
    for (ByteReader totals(unpacker.unpack(in)); !totals.done();) {
        kind = after_step(kind, totals.number());
        require(kind < profile_.kinds.size());
        profile_.kind_totals[kind] += decode_call_totals(totals);
    }
}

RowId TableReader::row(std::uint64_t file_id, std::size_t size) const {
    require(file_id < rows_.size() && rows_[file_id].extent <= size);
    return rows_[file_id].id;
}

void TableReader::read_row(ByteReader& in) {
    const Row bytes = in.text();
    const std::uint32_t extent = row_extent(bytes);
    rows_.push_back({profile_.intern_row(bytes), extent});
}

void TableReader::read_group(ByteReader& in) {
    const Group& group = profile_.groups.emplace_back(decode_group(in, profile_.run.rank_count));
    rank_set_of_group_.push_back(profile_.intern_rank_set(sorted_ranks(group)));
}

void TableReader::read_matrix(ByteReader& in) {
    const std::uint32_t group = in.index(profile_.groups.size());
    matrix_rows_.resize(profile_.groups[group].ranks.size());
    for (RowId& id : matrix_rows_) {
        previous_row_ = after_step(previous_row_, in.number());
        id = row(previous_row_, matrix_rows_.size());
    }
    matrices_.push_back(profile_.intern_matrix(rank_set_of_group_[group], matrix_rows_));
}

MatrixId TableReader::matrix(MatrixId file_id, std::uint32_t group) const {
    if (file_id == no_id) return no_id;
    require(file_id < matrices_.size() && profile_.rank_set_of(matrices_[file_id]) == rank_set_of_group_[group]);
    return matrices_[file_id];
}

void TableReader::check_stacks(RowId stacks) {
    if (std::exchange(checked_stacks_, stacks) == stacks) return;
    for_each_run(profile_.row(stacks), [&](Run run) { require(run.value <= profile_.stacks.size()); });
}

void TableReader::read_kind(ByteReader& in) {
    CallKind kind = previous_kind_ = decode_call_kind(in, previous_kind_);
    require(kind.group < profile_.groups.size());
    require(kind.root == no_id || kind.root < profile_.run.rank_count);
    require(kind.pattern == no_id ? kind.expected == no_id : kind.operation.is_all_to_all());
    require(!kind.lacks_counts() || profile_.run.origin != Origin::recorded);
    for (MatrixId* id : {&kind.pattern, &kind.expected}) *id = matrix(*id, kind.group);
    for (RowId* id : {&kind.sent, &kind.received, &kind.send_type_sizes, &kind.receive_type_sizes, &kind.stacks}) {
        *id = row(*id, profile_.groups[kind.group].ranks.size());
    }
    check_stacks(kind.stacks);
    profile_.kinds.push_back(kind);
    profile_.kind_totals.emplace_back();
}

}  // namespace a2ascope
