#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "convert/peer_export/leads.hpp"

namespace a2ascope::peer_export {

/// Indexes the arrays that have an item for each.
enum Side : std::uint8_t { sending, receiving };
inline constexpr std::array both_sides{sending, receiving};
inline constexpr std::array<std::string_view, 2> side_names{"send", "recv"};

/// What each communicator rank sends to, or receives from, each other.
struct Counts {
    std::uint64_t type_size = 1;  ///< The lead's, or the largest part of it that divides every message.
    std::vector<RowId> rows;      ///< In bytes; see `CountBlocks::row`.

    struct EqualRows {
        RowId row;
        std::vector<std::uint32_t> ranks;
    };
    /// By lowest rank.
    std::vector<EqualRows> distinct_rows() const;
};

/// The calls of one lead that have equal counts, on whichever communicator.
struct CountBlock {
    std::array<Counts, 2> sides;
    std::vector<std::uint64_t> calls;  ///< Rising.

    std::uint64_t size() const { return sides[sending].rows.size(); }
};

/// A lead's counts as the peer groups them. Calls whose counts are unknown are in no block.
class CountBlocks {
public:
    CountBlocks(const CallTable& table, const Lead& lead);

    /// In order of first call.
    std::span<const CountBlock> blocks() const { return blocks_; }
    std::uint64_t call_count() const { return call_count_; }
    /// Of `Lead::calls[index]`; null if it has none.
    const CountBlock* block_of(std::size_t index) const {
        return block_of_call_[index] == no_id ? nullptr : &blocks_[block_of_call_[index]];
    }
    Row row(RowId id) const { return {rows_[id].data(), rows_[id].size()}; }
    std::uint64_t row_bytes(RowId id) const { return row_bytes_[id]; }

private:
    std::uint32_t find_block(const Profile& profile, const CallKind& kind, std::span<const std::uint32_t> positions);
    Counts keep(std::span<const Row> rows, std::uint64_t type_size);

    InternTable<char> rows_;
    std::vector<std::uint64_t> row_bytes_;
    InternTable<std::uint64_t> block_keys_;
    std::vector<CountBlock> blocks_;
    std::vector<std::uint32_t> block_of_call_;
    std::uint64_t call_count_ = 0;
};

}  // namespace a2ascope::peer_export
