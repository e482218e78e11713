#include "exchange/rule.hpp"

#include <algorithm>
#include <cmath>

namespace a2ascope::exchange {
namespace {

/// Blocks above this band go to the library.
Band built_in_band(const Situation& situation) {
    constexpr Algorithm shared{Algorithm::Family::shared};
    const std::uint64_t ranks = situation.ranks;
    if (ranks == 1) return {};
    // Shared memory copies twice where the library can copy once, which pays while the copies stay in the cache.
    if (situation.nodes == 1) {
        return {std::min<std::uint64_t>(situation.crowded ? 32 << 10 : 16 << 10, (1 << 20) / ranks), shared};
    }
    // Combining pays while a message costs more than copying its block twice more, and while a rank carries
    // hardly more messages than Bruck's algorithm would have it send.
    const std::uint64_t nodes = situation.nodes;
    if (ranks >= 2 * nodes && nodes * nodes <= 16 * ranks)
        return {std::min<std::uint64_t>(1024, (1 << 20) / ranks), shared};
    // The libraries have Bruck's algorithm for Alltoall, and nothing like it for Alltoallv.
    if (situation.operation == Collective::alltoallv && ranks >= 8) return {256, with_middle_radix(situation.ranks)};
    return {};
}

}  // namespace

Algorithm with_middle_radix(std::uint32_t ranks) {
    return Algorithm::with_radix(static_cast<std::uint32_t>(std::ceil(std::sqrt(ranks))));
}

std::vector<Band> bands_of(const Situation& situation, const Table& table) {
    Table lines;
    std::copy_if(table.begin(), table.end(), std::back_inserter(lines), [&](const TableLine& line) {
        return line.operation.value_or(situation.operation) == situation.operation &&
               line.ranks.holds(situation.ranks) && line.nodes.holds(situation.nodes);
    });
    const Band built_in = built_in_band(situation);
    lines.push_back({{}, {}, {}, {0, built_in.last_bytes}, built_in.choice});
    lines.emplace_back();

    std::vector<Band> bands;
    while (bands.empty() || bands.back().last_bytes != UINT64_MAX) {
        const std::uint64_t first = bands.empty() ? 0 : bands.back().last_bytes + 1;
        std::uint64_t last = UINT64_MAX;
        auto line = lines.begin();
        for (; !line->block_bytes.holds(first); ++line) {
            if (line->block_bytes.first > first) last = std::min(last, line->block_bytes.first - 1);
        }
        if (!bands.empty() && bands.back().choice == line->choice) bands.pop_back();
        bands.push_back({std::min(last, line->block_bytes.last), line->choice});
    }
    return bands;
}

}  // namespace a2ascope::exchange
