#pragma once

#include <array>
#include <map>

#include "convert/peer_export/count_blocks.hpp"
#include "convert/peer_export/series.hpp"

namespace a2ascope::peer_export {

/// The peer's heat maps are not matrices but the bytes that each rank or host sends and receives, its own included.
class HeatMaps {
public:
    explicit HeatMaps(const Series& series) : series_(series) {}

    /// By call and by host. Adds to the run's totals.
    void write_lead(const Lead& lead, const CountBlocks& counts);
    /// After every lead.
    void write_totals() const;

private:
    using BytesByRank = std::map<Rank, std::uint64_t>;

    BytesByRank write_calls(Output& out, const Lead& lead, const CountBlocks& counts, Side side) const;
    void write_hosts(Output& out, const BytesByRank& bytes_by_rank) const;

    const Series& series_;
    std::array<BytesByRank, 2> totals_;
};

/// `rankfile.txt`, if any host is known.
void write_rank_file(const Series& series);

}  // namespace a2ascope::peer_export
