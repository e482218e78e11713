#include "convert/import/communicator_writer.hpp"

#include <algorithm>

#include "analysis/world_matrix.hpp"
#include "convert/positions.hpp"
#include "convert/transposed.hpp"

namespace a2ascope::importing {
namespace {

MatrixId transpose(Profile& tables, MatrixId id) {
    std::vector<Row> rows;
    for (const RowId row : tables.matrix(id).rows) rows.push_back(tables.row(row));
    Transposed transposed(rows);
    std::vector<RowId> columns;
    for (const Row column : transposed.rows()) columns.push_back(tables.intern_row(column));
    return tables.intern_matrix(tables.rank_set_of(id), columns);
}

}  // namespace

CommunicatorWriter::CommunicatorWriter(ProfileWriter& writer, Profile& tables, const Communicator& communicator)
    : writer_(writer),
      tables_(tables),
      communicator_(communicator),
      group_(writer.add_group(communicator.group)),
      sorted_ranks_(sorted_ranks(communicator.group)),
      position_of_member_(positions_in(sorted_ranks_, communicator.group)),
      is_in_order_(sorted_ranks_ == communicator.group.ranks),
      samples_(sorted_ranks_.size()) {}

RowId CommunicatorWriter::add_row(RowId by_member) {
    const auto [entry, is_new] = written_rows_.try_emplace(by_member);
    if (!is_new) return entry->second;
    if (is_in_order_) return entry->second = writer_.add_row(tables_.row(by_member));
    std::vector<Cell> cells;
    for_each_cell(tables_.row(by_member), [&](std::uint32_t member, std::uint64_t value) {
        cells.push_back({position_of_member_[member], value});
    });
    return entry->second = writer_.add_row(row_of_cells(cells, builder_));
}

MatrixId CommunicatorWriter::add_matrix(MatrixId by_member) {
    const std::span<const RowId> rows = tables_.matrix(by_member).rows;
    std::vector<RowId> by_position(rows.size());
    for (std::size_t member = 0; member < rows.size(); ++member) {
        by_position[position_of_member_[member]] = add_row(rows[member]);
    }
    return writer_.add_matrix(group_, by_position);
}

RowId CommunicatorWriter::add_type_sizes(const CountBlock* block) {
    if (block == nullptr) return empty_row;
    builder_.clear();
    builder_.append(block->type_size, block->size);
    return writer_.add_row(builder_.finish());
}

void CommunicatorWriter::add_counts(const Stretch& stretch, CallKind& kind) {
    kind.send_type_sizes = add_type_sizes(stretch.sent);
    kind.receive_type_sizes = add_type_sizes(stretch.received);
    if (stretch.sent != nullptr) {
        kind.pattern = add_matrix(stretch.sent->matrix);
        if (stretch.received != nullptr && stretch.received->fingerprint != stretch.sent->fingerprint) {
            kind.expected = add_matrix(stretch.received->matrix);
        }
    } else if (stretch.received != nullptr) {
        kind.pattern = add_matrix(transpose(tables_, stretch.received->matrix));
    }
}

std::uint32_t CommunicatorWriter::kind_of(const Stretch& stretch) {
    static const CountBlock none;
    const CountBlock& sent = stretch.sent != nullptr ? *stretch.sent : none;
    const CountBlock& received = stretch.received != nullptr ? *stretch.received : none;
    const std::uint32_t stack_number = stretch.trace != nullptr ? stretch.trace->stack + 1 : 0;
    CallKind kind{.operation = {communicator_.collective},
                  .lacks_durations = stretch.durations == nullptr,
                  .lacks_waits = stretch.waits == nullptr,
                  .group = group_};
    const auto [entry, is_new] = kinds_.try_emplace({sent.matrix, sent.type_size, received.matrix, received.type_size,
                                                     stack_number, kind.lacks_durations, kind.lacks_waits});
    if (!is_new) return entry->second;

    add_counts(stretch, kind);
    builder_.clear();
    builder_.set(position_of_member_.front(), stack_number);  // Only the lead's stack is known.
    kind.stacks = writer_.add_row(builder_.finish());
    return entry->second = writer_.add_kind(kind);
}

void CommunicatorWriter::fill_samples(std::uint64_t Sample::*time, const TimeBlock* block, TimeReader& reader) {
    if (block == nullptr) {
        for (Sample& sample : samples_) sample.*time = no_time;
        return;
    }
    std::size_t member = 0;
    for (const std::uint64_t time_ns : reader.read(*block)) samples_[position_of_member_[member++]].*time = time_ns;
}

void CommunicatorWriter::write(std::uint64_t number, TimeReader& durations, TimeReader& waits) {
    for (const Stretch& stretch : communicator_.stretches) {
        const std::uint32_t kind = kind_of(stretch);
        fill_samples(&Sample::duration_ns, stretch.durations, durations);
        fill_samples(&Sample::early_ns, stretch.waits, waits);
        for (std::uint64_t call = stretch.calls.first; call <= stretch.calls.last; ++call) {
            writer_.add_call({kind, number, call}, {communicator_.collective}, sorted_ranks_, samples_);
        }
    }
}

}  // namespace a2ascope::importing
