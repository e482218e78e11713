#include "convert/peer_export/count_blocks.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "convert/transposed.hpp"

namespace a2ascope::peer_export {
namespace {

using Positions = std::span<const std::uint32_t>;

std::vector<Row> reordered(std::span<const Row> rows, Positions positions) {
    std::vector<Row> result;
    result.reserve(positions.size());
    for (const std::uint32_t position : positions) result.push_back(rows[position]);
    return result;
}

/// A matrix of the profile with both its rows and its columns in communicator order. Columns are put in order while
/// they are rows.
class OrderedMatrix {
public:
    OrderedMatrix(const Profile& profile, MatrixId id, Positions positions) {
        const std::span<const RowId> stored = profile.matrix(id).rows;
        for (const std::uint32_t position : positions) rows_.push_back(profile.row(stored[position]));
        first_turn_.emplace(rows_);
        columns_ = reordered(first_turn_->rows(), positions);
        if (!std::ranges::is_sorted(positions)) rows_ = second_turn_.emplace(columns_).rows();
    }

    std::span<const Row> rows() const { return rows_; }
    std::span<const Row> columns() const { return columns_; }

private:
    std::optional<Transposed> first_turn_;
    std::optional<Transposed> second_turn_;
    std::vector<Row> rows_;
    std::vector<Row> columns_;
};

}  // namespace

std::vector<Counts::EqualRows> Counts::distinct_rows() const {
    std::vector<EqualRows> distinct;
    std::unordered_map<RowId, std::size_t> index_of_row;
    for (std::uint32_t rank = 0; rank < rows.size(); ++rank) {
        const auto [entry, is_new] = index_of_row.try_emplace(rows[rank], distinct.size());
        if (is_new) distinct.push_back({rows[rank], {}});
        distinct[entry->second].ranks.push_back(rank);
    }
    return distinct;
}

CountBlocks::CountBlocks(const CallTable& table, const Lead& lead) {
    InternTable<std::uint32_t> seen;
    std::vector<std::uint32_t> block_of_seen;
    for (const LedCall& led : lead.calls) {
        const CallKind& kind = table.kind(*led.call);
        if (kind.pattern == no_id) {
            block_of_call_.push_back(no_id);
            continue;
        }
        const std::uint32_t id = seen.intern(
            std::array{kind.group, kind.pattern, kind.expected, kind.send_type_sizes, kind.receive_type_sizes});
        if (id == block_of_seen.size()) {
            block_of_seen.push_back(find_block(table.profile(), kind, lead.communicators[led.communicator].positions));
        }
        block_of_call_.push_back(block_of_seen[id]);
        blocks_[block_of_seen[id]].calls.push_back(led.number);
        ++call_count_;
    }
}

std::uint32_t CountBlocks::find_block(const Profile& profile, const CallKind& kind, Positions positions) {
    const auto leads_size = [&](RowId sizes) { return row_value(profile.row(sizes), positions.front()); };
    const OrderedMatrix sent(profile, kind.pattern, positions);
    CountBlock block;
    block.sides[sending] = keep(sent.rows(), leads_size(kind.send_type_sizes));
    const std::uint64_t receive_size = leads_size(kind.receive_type_sizes);
    block.sides[receiving] = kind.expected == no_id
                                 ? keep(sent.columns(), receive_size)
                                 : keep(OrderedMatrix(profile, kind.expected, positions).rows(), receive_size);

    std::vector<std::uint64_t> key;
    for (const Counts& counts : block.sides) {
        key.push_back(counts.type_size);
        key.insert(key.end(), counts.rows.begin(), counts.rows.end());
    }
    const std::uint32_t index = block_keys_.intern(key);
    if (index == blocks_.size()) blocks_.push_back(std::move(block));
    return index;
}

Counts CountBlocks::keep(std::span<const Row> rows, std::uint64_t type_size) {
    Counts counts{std::max<std::uint64_t>(type_size, 1), {}};
    counts.rows.reserve(rows.size());
    for (const Row row : rows) {
        const RowId id = rows_.intern(row);
        if (id == row_bytes_.size()) row_bytes_.push_back(row_sum(row));
        if (counts.type_size > 1 && (counts.rows.empty() || counts.rows.back() != id)) {
            for_each_run(row, [&](Run run) {
                if (run.value % counts.type_size != 0) counts.type_size = std::gcd(counts.type_size, run.value);
            });
        }
        counts.rows.push_back(id);
    }
    return counts;
}

}  // namespace a2ascope::peer_export
